package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Vec3;
import java.util.Arrays;

/**
 * Where a sheet's state lies in its buffer. kernels/cloth/layout.cl describes it.
 *
 * @param size the particles along a side
 */
public record Layout(int size) {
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

  /** Returns the floats in a plane: a row and its padding, in whole cache lines. */
  public int pitch() {
    return Workspace.ceilDiv(size, MARGIN) * MARGIN + MARGIN;
  }

  long stateFloats() {
    return rowStart(size);
  }

  private long rowStart(int row) {
    return MARGIN + (long) row * rowFloats();
  }

  private int rowFloats() {
    return STATE_PLANES * pitch();
  }

  /** Fills {@code state} with particles that are at rest. */
  void write(Sheet.Placement placement, CLBuffer<float[]> state) {
    int pitch = pitch();
    float[] block = new float[BLOCK_ROWS * rowFloats()];
    for (int top = 0; top < size; top += BLOCK_ROWS) {
      int rows = Math.min(BLOCK_ROWS, size - top);
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < size; column++) {
          Vec3 position = placement.at(column, top + row);
          int x = row * rowFloats() + column;
          block[x] = (float) position.x();
          block[x + pitch] = (float) position.y();
          block[x + 2 * pitch] = (float) position.z();
        }
      }
      state.write(rowStart(top), block, 0, rows * rowFloats());
    }
  }

  /** Returns x, y and z of a field for each particle in turn. */
  float[] read(CLBuffer<float[]> state, Field field) {
    int pitch = pitch();
    float[] values = new float[3 * size * size];
    float[] block = new float[Math.min(BLOCK_ROWS, size) * rowFloats()];
    int next = 0;
    for (int top = 0; top < size; top += BLOCK_ROWS) {
      int rows = Math.min(BLOCK_ROWS, size - top);
      state.read(rowStart(top), block, 0, rows * rowFloats());
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < size; column++) {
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
  float[] mobility(Iterable<Sheet.Pin> pins) {
    float[] mobility = new float[size * pitch()];
    Arrays.fill(mobility, 1);
    for (Sheet.Pin pin : pins) {
      mobility[pin.row() * pitch() + pin.column()] = 0;
    }
    return mobility;
  }
}
