package dev.clu.cloth.model;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Triangles that share vertices. Corner {@code 3t + k} is the kth of triangle t. Immutable. */
public final class TriangleMesh {
  /** The most vertices in a cloth or a collider, which may have twice as many triangles. */
  public static final int MAX_VERTICES = 1 << 20;

  private final float[] positions;
  private final int[] corners;

  /**
   * Copies x, y and z of each vertex, and the vertex at each corner.
   *
   * @throws IllegalArgumentException if a number isn't finite, or a corner names no vertex
   */
  public TriangleMesh(float[] positions, int[] corners) {
    this(corners.clone(), positions.clone());
    if (positions.length % 3 != 0 || corners.length % 3 != 0) {
      throw new IllegalArgumentException(
          "a mesh takes three numbers for each vertex and for each triangle, but got "
              + positions.length
              + " and "
              + corners.length);
    }
    for (int vertex : this.corners) {
      if (vertex < 0 || vertex >= vertexCount()) {
        throw new IllegalArgumentException(
            "a triangle names vertex " + vertex + " of " + vertexCount());
      }
    }
  }

  private TriangleMesh(int[] corners, float[] positions) {
    for (int i = 0; i < positions.length; i++) {
      if (!Float.isFinite(positions[i])) {
        throw new IllegalArgumentException(
            "vertex " + i / 3 + " has the coordinate " + positions[i]);
      }
    }
    this.positions = positions;
    this.corners = corners;
  }

  public static TriangleMesh of(List<Vec3> vertices, int[] corners) {
    return new TriangleMesh(Vec3.pack(vertices.size(), vertices::get), corners);
  }

  /** Returns a copy of x, y and z of each vertex in turn. */
  public float[] positions() {
    return positions.clone();
  }

  /** Returns a copy of the vertex at each corner, which is what a renderer calls the indices. */
  public int[] corners() {
    return corners.clone();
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

  /** Returns the same triangles, with {@code move} applied to each vertex. */
  public TriangleMesh moved(UnaryOperator<Vec3> move) {
    return new TriangleMesh(corners, Vec3.pack(vertexCount(), index -> move.apply(vertex(index))));
  }

  /**
   * Returns the same triangles, with a copy of other positions.
   *
   * @throws IllegalArgumentException if they are not three finite numbers for each vertex
   */
  public TriangleMesh withVertices(float[] moved) {
    if (moved.length != positions.length) {
      throw new IllegalArgumentException(
          "the mesh has "
              + vertexCount()
              + " vertices, so it takes "
              + positions.length
              + " numbers, but got "
              + moved.length);
    }
    return new TriangleMesh(corners, moved.clone());
  }

  void requireUsable() {
    Checks.range("the number of a mesh's vertices", vertexCount(), 3, MAX_VERTICES);
    Checks.range("the number of a mesh's triangles", triangleCount(), 1, 2 * MAX_VERTICES);
    for (int vertex = 0; vertex < vertexCount(); vertex++) {
      Checks.near("a vertex", vertex(vertex));
    }
  }
}
