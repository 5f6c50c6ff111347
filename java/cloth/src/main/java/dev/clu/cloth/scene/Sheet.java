package dev.clu.cloth.scene;

import java.util.List;

/**
 * A square grid of particles, at rest. Particle (column, row) has the index {@code row * size +
 * column}.
 *
 * @param size the particles along a side
 * @param start where each particle starts
 * @param pins the particles that never move
 */
public record Sheet(int size, Placement start, List<Pin> pins) {
  public static final int MIN_SIZE = 2;
  public static final int MAX_SIZE = 4096;

  /** Gives each particle its position. */
  @FunctionalInterface
  public interface Placement {
    Vec3 at(int column, int row);
  }

  /** A particle that is held where it starts. */
  public record Pin(int column, int row) {}

  /** Checks that the size is in range and that each pin is on the sheet. */
  public Sheet {
    requireSize(size);
    pins = List.copyOf(pins);
    for (Pin pin : pins) {
      if (Math.min(pin.column(), pin.row()) < 0 || Math.max(pin.column(), pin.row()) >= size) {
        throw new IllegalArgumentException(pin + " is not on a sheet of size " + size);
      }
    }
  }

  /** Returns {@code size} if a sheet can have it, and throws otherwise. */
  public static int requireSize(int size) {
    if (size < MIN_SIZE || size > MAX_SIZE) {
      throw new IllegalArgumentException(
          "the size must be from " + MIN_SIZE + " to " + MAX_SIZE + ", but is " + size);
    }
    return size;
  }

  public int particles() {
    return size * size;
  }
}
