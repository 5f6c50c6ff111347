package dev.clu.cloth.particles;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Where a cloth's state lies in its buffer: the struct in kernels/cloth/layout.cl.
 *
 * @param pitch the floats in a plane: a row and its padding, in whole cache lines
 */
public record Layout(int columns, int rows, int pitch) {
  public static final int MARGIN = 16;
  public static final int REACH = 2;
  private static final int STATE_PLANES = 6;

  /** Rows move to and from the device this many at a time, so the host needs no second copy. */
  private static final int BLOCK_ROWS = 128;

  /** The part of a particle's state that starts at a plane. */
  public enum Field {
    POSITION(0),
    VELOCITY(3);

    private final int firstPlane;

    Field(int firstPlane) {
      this.firstPlane = firstPlane;
    }
  }

  public static Layout of(int columns, int rows) {
    return new Layout(columns, rows, Workspace.ceilDiv(columns, MARGIN) * MARGIN + MARGIN);
  }

  public int particles() {
    return columns * rows;
  }

  public long stateFloats() {
    return rowStart(rows);
  }

  private long rowStart(int row) {
    return MARGIN + (long) row * rowFloats();
  }

  private int rowFloats() {
    return STATE_PLANES * pitch;
  }

  /** Fills {@code state} with each particle's position and velocity. */
  public void write(
      IntFunction<Vec3> position, IntFunction<Vec3> velocity, CLBuffer<float[]> state) {
    float[] block = new float[Math.min(BLOCK_ROWS, rows) * rowFloats()];
    for (int top = 0; top < rows; top += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - top);
      for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns; column++) {
          int x = row * rowFloats() + column;
          int particle = (top + row) * columns + column;
          put(position.apply(particle), block, x);
          put(velocity.apply(particle), block, x + Field.VELOCITY.firstPlane * pitch);
        }
      }
      state.write(rowStart(top), block, 0, count * rowFloats());
    }
  }

  private void put(Vec3 value, float[] block, int x) {
    block[x] = (float) value.x();
    block[x + pitch] = (float) value.y();
    block[x + 2 * pitch] = (float) value.z();
  }

  /** Returns x, y and z of a field for each particle in turn. */
  public float[] read(CLBuffer<float[]> state, Field field) {
    float[] values = new float[3 * particles()];
    float[] block = new float[Math.min(BLOCK_ROWS, rows) * rowFloats()];
    int next = 0;
    for (int top = 0; top < rows; top += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - top);
      state.read(rowStart(top), block, 0, count * rowFloats());
      for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns; column++) {
          int x = row * rowFloats() + field.firstPlane * pitch + column;
          values[next++] = block[x];
          values[next++] = block[x + pitch];
          values[next++] = block[x + 2 * pitch];
        }
      }
    }
    return values;
  }

  /** Returns one plane for each row, with 0 at each pin and 1 elsewhere. */
  public float[] mobility(List<Integer> pins) {
    float[] mobility = new float[rows * pitch];
    Arrays.fill(mobility, 1);
    pins.forEach(pin -> mobility[pin / columns * pitch + pin % columns] = 0);
    return mobility;
  }
}
