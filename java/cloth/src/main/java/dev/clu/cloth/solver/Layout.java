package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Sheet;
import java.util.Arrays;
import java.util.List;

/**
 * Where a cloth's state lies in its buffer: the struct in kernels/cloth/layout.cl.
 *
 * @param pitch the floats in a plane: a row and its padding, in whole cache lines
 */
public record Layout(int columns, int rows, int pitch) {
  static final int MARGIN = 16;
  static final int REACH = 2;
  private static final int STATE_PLANES = 6;

  /** Rows move to and from the device this many at a time, so the host needs no second copy. */
  private static final int BLOCK_ROWS = 128;

  /** The part of a particle's state that starts at a plane. */
  enum Field {
    POSITION(0),
    VELOCITY(3);

    private final int firstPlane;

    Field(int firstPlane) {
      this.firstPlane = firstPlane;
    }
  }

  static Layout of(Shape shape) {
    int columns = shape instanceof Sheet sheet ? sheet.columns() : shape.particles();
    return new Layout(
        columns, shape.particles() / columns, Workspace.ceilDiv(columns, MARGIN) * MARGIN + MARGIN);
  }

  int particles() {
    return columns * rows;
  }

  long stateFloats() {
    return rowStart(rows);
  }

  private long rowStart(int row) {
    return MARGIN + (long) row * rowFloats();
  }

  private int rowFloats() {
    return STATE_PLANES * pitch;
  }

  /** Fills {@code state} with a cloth's start. */
  void write(Cloth cloth, CLBuffer<float[]> state) {
    float[] block = new float[Math.min(BLOCK_ROWS, rows) * rowFloats()];
    for (int top = 0; top < rows; top += BLOCK_ROWS) {
      int count = Math.min(BLOCK_ROWS, rows - top);
      for (int row = 0; row < count; row++) {
        for (int column = 0; column < columns; column++) {
          int x = row * rowFloats() + column;
          put(cloth.shape().start((top + row) * columns + column), block, x);
          put(cloth.velocity(), block, x + Field.VELOCITY.firstPlane * pitch);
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
  float[] read(CLBuffer<float[]> state, Field field) {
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
  float[] mobility(List<Integer> pins) {
    float[] mobility = new float[rows * pitch];
    Arrays.fill(mobility, 1);
    pins.forEach(pin -> mobility[pin / columns * pitch + pin % columns] = 0);
    return mobility;
  }
}
