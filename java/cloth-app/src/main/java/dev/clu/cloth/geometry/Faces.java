package dev.clu.cloth.geometry;

import dev.clu.cloth.mesh.Triangles;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Polygons as a file gives them, with their texture coordinates, groups and materials, and its
 * lines. Immutable.
 */
public final class Faces {
  /** In place of the texture coordinate of a corner that has none. */
  public static final int NO_UV = -1;

  /**
   * A statement that names the faces from {@code face} on.
   *
   * @param keyword {@code o}, {@code g}, {@code usemtl}, or {@code mtllib} with a whole path as its
   *     name
   */
  public record Label(int face, String keyword, String name) {}

  private static final List<String> GROUPINGS = List.of("o", "g");

  private final List<Label> labels;
  private final int[] starts;
  private final int[] vertices;
  private final int[] uvOfCorner;
  private final double[] uvs;
  private final int[] segments;

  /**
   * Takes over the arrays.
   *
   * @param starts the first corner of each face, and then the number of corners
   * @param vertices the vertex at each corner
   * @param uvOfCorner the texture coordinate at each corner
   * @param uvs u and v of each texture coordinate
   * @param segments the two vertices of each piece of a line, which need not exist
   */
  public Faces(
      int[] starts,
      int[] vertices,
      int[] uvOfCorner,
      double[] uvs,
      List<Label> labels,
      int[] segments) {
    this.segments = segments;
    this.labels = List.copyOf(labels);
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

  /** Returns the labels in the order of their faces. */
  public List<Label> labels() {
    return labels;
  }

  /** Returns the names of its groups and objects. */
  public List<String> groupNames() {
    return labels.stream()
        .filter(label -> GROUPINGS.contains(label.keyword))
        .flatMap(Faces::namesIn)
        .distinct()
        .toList();
  }

  /** Returns the faces of the groups and objects of this name. */
  public BitSet group(String name) {
    BitSet faces = new BitSet();
    for (String keyword : GROUPINGS) {
      List<Label> own = labels.stream().filter(label -> label.keyword.equals(keyword)).toList();
      for (int i = 0; i < own.size(); i++) {
        if (namesIn(own.get(i)).anyMatch(name::equals)) {
          faces.set(own.get(i).face, i + 1 < own.size() ? own.get(i + 1).face : count());
        }
      }
    }
    return faces;
  }

  /** A statement's words may be several names, or one name with spaces. */
  private static Stream<String> namesIn(Label label) {
    return Stream.concat(Stream.of(label.name), Stream.of(label.name.split(" ")));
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

  int[] segments() {
    return segments;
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
            .noneMatch(
                p -> !p.equals(ear.a()) && !p.equals(ear.c()) && Triangles.covers(ear, p, normal));
  }
}
