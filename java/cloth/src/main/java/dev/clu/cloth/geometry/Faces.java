package dev.clu.cloth.geometry;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Polygons as a file gives them, with their texture coordinates. Immutable. */
public final class Faces {
  /** In place of the texture coordinate of a corner that has none. */
  public static final int NO_UV = -1;

  private final int[] starts;
  private final int[] vertices;
  private final int[] uvOfCorner;
  private final double[] uvs;

  /**
   * Takes over the arrays.
   *
   * @param starts the first corner of each face, and then the number of corners
   * @param vertices the vertex at each corner
   * @param uvOfCorner the texture coordinate at each corner
   * @param uvs u and v of each texture coordinate
   */
  public Faces(int[] starts, int[] vertices, int[] uvOfCorner, double[] uvs) {
    this.starts = starts;
    this.vertices = vertices;
    this.uvOfCorner = uvOfCorner;
    this.uvs = uvs;
  }

  public int count() {
    return starts.length - 1;
  }

  public int[] vertices(int face) {
    return Arrays.copyOfRange(vertices, starts[face], starts[face + 1]);
  }

  /** Returns the texture coordinate of each corner, or null unless all have one. */
  public int @Nullable [] uvsOf(int face) {
    int[] indexes = Arrays.copyOfRange(uvOfCorner, starts[face], starts[face + 1]);
    return Arrays.stream(indexes).allMatch(uv -> uv >= 0 && uv < uvCount()) ? indexes : null;
  }

  public int uvCount() {
    return uvs.length / 2;
  }

  public double u(int uv) {
    return uvs[2 * uv];
  }

  public double v(int uv) {
    return uvs[2 * uv + 1];
  }

  IntStream usedVertices() {
    return Arrays.stream(vertices);
  }

  /** Cuts a face into triangles by clipping ears, so it may be concave. Returns their vertices. */
  int[] triangulate(int face, IntFunction<Vec3> position) {
    int[] ring = vertices(face);
    if (ring.length == 3) {
      return ring;
    }
    List<Integer> left = new ArrayList<>(Arrays.stream(ring).boxed().toList());
    List<Vec3> points = new ArrayList<>(Arrays.stream(ring).mapToObj(position).toList());
    Vec3 normal = Vec3.ZERO;
    for (int i = 2; i < ring.length; i++) {
      normal = normal.plus(new Triangle(points.get(0), points.get(i - 1), points.get(i)).normal());
    }
    IntStream.Builder triangles = IntStream.builder();
    boolean hasEars = true;
    for (int tip = 1, misses = 0; left.size() >= 3; tip %= left.size()) {
      int count = left.size();
      // A face that crosses itself runs out of ears; the rest of it is cut anyhow.
      hasEars &= misses < count;
      if (!hasEars || count == 3 || isEar(points, tip, normal)) {
        triangles.add(left.get((tip + count - 1) % count)).add(left.get(tip));
        triangles.add(left.get((tip + 1) % count));
        left.remove(tip);
        points.remove(tip);
        misses = 0;
      } else {
        tip++;
        misses++;
      }
    }
    return triangles.build().toArray();
  }

  private static boolean isEar(List<Vec3> ring, int tip, Vec3 normal) {
    int count = ring.size();
    Triangle ear =
        new Triangle(
            ring.get((tip + count - 1) % count), ring.get(tip), ring.get((tip + 1) % count));
    return ear.normal().dot(normal) > 0
        && IntStream.range(tip + 2, tip + count - 1)
            .mapToObj(other -> ring.get(other % count))
            .noneMatch(p -> !p.equals(ear.a()) && !p.equals(ear.c()) && ear.covers(p, normal));
  }
}
