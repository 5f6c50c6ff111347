package dev.clu.cloth.draw;

import dev.clu.cloth.model.Vec3;
import java.nio.FloatBuffer;
import java.util.List;

/** Takes a point to the sample (x / w, y / w), at a depth. */
record Projection(Row x, Row y, Row depth, Row w) {
  /** The function {@code gradient · point + offset}. */
  record Row(Vec3 gradient, double offset) {}

  /** Returns the matrix that the kernel {@code project} takes. */
  float[] toFloats() {
    FloatBuffer matrix = FloatBuffer.allocate(16);
    for (Row row : List.of(x, y, depth, w)) {
      matrix.put(row.gradient().toFloats()).put((float) row.offset());
    }
    return matrix.array();
  }
}
