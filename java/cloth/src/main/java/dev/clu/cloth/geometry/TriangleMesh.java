package dev.clu.cloth.geometry;

import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Triangles that share vertices. Corner {@code 3t + k} is the kth of triangle t. Immutable. */
public final class TriangleMesh {
  private final float[] positions;
  private final int[] corners;

  /** Takes over x, y and z of each vertex, and the vertex at each corner. */
  public TriangleMesh(float[] positions, int[] corners) {
    this.positions = positions;
    this.corners = corners;
  }

  public static TriangleMesh of(List<Vec3> vertices, int[] corners) {
    return new TriangleMesh(pack(vertices.size(), vertices::get), corners);
  }

  /** Returns x, y and z of each of {@code count} points in turn. */
  public static float[] pack(int count, IntFunction<Vec3> point) {
    float[] packed = new float[3 * count];
    for (int i = 0; i < count; i++) {
      point.apply(i).store(packed, 3 * i);
    }
    return packed;
  }

  /** Returns the corner after this one in its triangle. */
  public static int next(int corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
  }

  public int vertexCount() {
    return positions.length / 3;
  }

  public int triangleCount() {
    return corners.length / 3;
  }

  public Vec3 vertex(int index) {
    return Vec3.at(positions, index);
  }

  /** Returns the index of the vertex at a corner. */
  public int at(int corner) {
    return corners[corner];
  }

  public Triangle triangle(int index) {
    return new Triangle(
        vertex(at(3 * index)), vertex(at(3 * index + 1)), vertex(at(3 * index + 2)));
  }

  public Stream<Triangle> triangles() {
    return IntStream.range(0, triangleCount()).mapToObj(this::triangle);
  }

  public Bounds bounds() {
    return Bounds.of(IntStream.range(0, vertexCount()).mapToObj(this::vertex));
  }

  public TriangleMesh moved(UnaryOperator<Vec3> move) {
    return new TriangleMesh(pack(vertexCount(), index -> move.apply(vertex(index))), corners);
  }

  /** Returns the mesh with the given triangles turned over. */
  TriangleMesh flipped(BitSet triangles) {
    int[] turned = corners.clone();
    for (int t = triangles.nextSetBit(0); t >= 0; t = triangles.nextSetBit(t + 1)) {
      turned[3 * t + 1] = corners[3 * t + 2];
      turned[3 * t + 2] = corners[3 * t + 1];
    }
    return new TriangleMesh(positions, turned);
  }
}
