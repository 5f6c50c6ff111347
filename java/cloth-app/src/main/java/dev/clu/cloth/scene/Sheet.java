package dev.clu.cloth.scene;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Layout;
import java.util.List;
import java.util.stream.Stream;

/** A grid of square cells. Particle (column, row) has the index {@code row * columns + column}. */
public record Sheet(int columns, int rows, double spacing, Placement placement, List<Integer> pins)
    implements Shape {
  public static final int MIN_SIZE = 2;
  public static final int MAX_SIZE = 8192;

  /** Gives each particle its position. */
  @FunctionalInterface
  public interface Placement {
    Vec3 at(int column, int row);
  }

  @Override
  public int particles() {
    return columns * rows;
  }

  @Override
  public Sheet withPins(List<Integer> other) {
    return new Sheet(columns, rows, spacing, placement, other);
  }

  @Override
  public Layout layout() {
    return Layout.of(columns, rows);
  }

  /** Returns the particles along its longer side. */
  public int size() {
    return Math.max(columns, rows);
  }

  @Override
  public Vec3 start(int particle) {
    return placement.at(particle % columns, particle / columns);
  }

  @Override
  public Bounds bounds() {
    return Bounds.of(
        Stream.of(0, columns - 1, particles() - columns, particles() - 1).map(this::start));
  }
}
