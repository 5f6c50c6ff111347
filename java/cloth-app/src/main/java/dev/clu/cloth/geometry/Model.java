package dev.clu.cloth.geometry;

import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * A mesh as its file gives it, together with a cleaned surface. The surface has no degenerate or
 * repeated triangles, is consistently oriented, and has coincident vertices welded. Immutable.
 */
public final class Model {
  public static final int MAX_VERTICES = 1_000_000;
  public static final int MAX_TRIANGLES = 2_000_000;

  /** In place of the surface's vertex, for a vertex that none of its triangles use. */
  public static final int UNUSED = -1;

  /**
   * Vertices are welded if they round to the same point of a grid with this many steps along the
   * longest side.
   */
  private static final int WELD_STEPS = 1 << 20;

  private static final int KEY_BITS = 21;

  /** A triangle is a line if its height is under this share of its length. */
  private static final double FLATTEST = 1e-5;

  /** What the surface leaves out. */
  public record Ignored(int vertices, int flatTriangles, int repeatedTriangles) {}

  private final float[] positions;
  private final Faces faces;
  private final int[] welded;
  private final TriangleMesh surface;
  private final Ignored ignored;

  private Model(
      float[] positions, Faces faces, int[] welded, TriangleMesh surface, Ignored ignored) {
    this.positions = positions;
    this.faces = faces;
    this.welded = welded;
    this.surface = surface;
    this.ignored = ignored;
  }

  /**
   * Builds a model, taking ownership of {@code positions}: x, y and z of each vertex. The surface
   * is empty if no face has an area.
   */
  public static Model of(float[] positions, Faces faces) {
    IntFunction<Vec3> position = vertex -> Vec3.at(positions, vertex);
    int[] representative = firstCoincident(positions, faces);
    IntStream.Builder kept = IntStream.builder();
    Set<Long> seen = new HashSet<>();
    int flat = 0;
    int repeated = 0;
    for (int face = 0; face < faces.count(); face++) {
      int[] corners = faces.triangulate(face, position);
      for (int i = 0; i < corners.length; i += 3) {
        int[] three = {
          representative[corners[i]], representative[corners[i + 1]], representative[corners[i + 2]]
        };
        Triangle triangle =
            new Triangle(
                position.apply(three[0]), position.apply(three[1]), position.apply(three[2]));
        if (2 * triangle.area() <= FLATTEST * Math.pow(triangle.longestEdge(), 2)) {
          flat++;
        } else if (!seen.add(unordered(three))) {
          repeated++;
        } else {
          Arrays.stream(three).forEach(kept);
        }
      }
    }
    int[] corners = kept.build().toArray();
    BitSet isUsed = new BitSet();
    Arrays.stream(corners).forEach(isUsed::set);
    int[] used = isUsed.stream().toArray();
    int[] welded =
        Arrays.stream(representative)
            .map(v -> Math.max(Arrays.binarySearch(used, v), UNUSED))
            .toArray();
    Arrays.setAll(corners, corner -> welded[corners[corner]]);
    TriangleMesh surface =
        new TriangleMesh(Vec3.pack(used.length, i -> position.apply(used[i])), corners);
    int unused = (int) Arrays.stream(welded).filter(vertex -> vertex == UNUSED).count();
    return new Model(
        positions,
        faces,
        welded,
        new Edges(surface).oriented(),
        new Ignored(unused, flat, repeated));
  }

  /** Maps each vertex to the first one at the same position. An unused vertex maps to itself. */
  private static int[] firstCoincident(float[] positions, Faces faces) {
    BitSet used = new BitSet();
    faces.usedVertices().forEach(used::set);
    Bounds bounds = Bounds.of(used.stream().mapToObj(vertex -> Vec3.at(positions, vertex)));
    int[] representative = IntStream.range(0, positions.length / 3).toArray();
    Map<Long, Integer> firstAt = new HashMap<>();
    for (int vertex : used.stream().toArray()) {
      Vec3 steps =
          Vec3.at(positions, vertex).minus(bounds.min()).times(WELD_STEPS / bounds.longestSide());
      long place = key(Math.round(steps.x()), Math.round(steps.y()), Math.round(steps.z()));
      representative[vertex] = firstAt.computeIfAbsent(place, unseen -> vertex);
    }
    return representative;
  }

  private static long unordered(int[] three) {
    int[] sorted = three.clone();
    Arrays.sort(sorted);
    return key(sorted[0], sorted[1], sorted[2]);
  }

  /**
   * Packs three numbers into a map key. Multiplying by an odd constant keeps keys distinct, and
   * stops their halves from cancelling in {@code Long.hashCode}.
   */
  private static long key(long a, long b, long c) {
    return ((a << KEY_BITS | b) << KEY_BITS | c) * 0x9E3779B97F4A7C15L;
  }

  public Model moved(UnaryOperator<Vec3> move) {
    float[] moved = Vec3.pack(vertexCount(), index -> move.apply(vertex(index)));
    return new Model(moved, faces, welded, surface.moved(move), ignored);
  }

  /** Returns the number of the author's vertices. */
  public int vertexCount() {
    return welded.length;
  }

  public Vec3 vertex(int index) {
    return Vec3.at(positions, index);
  }

  /** Returns the surface's vertex for one of the author's, or {@link #UNUSED}. */
  public int welded(int vertex) {
    return welded[vertex];
  }

  /** Returns, for each of the surface's vertices, the first of the author's that it stands for. */
  public int[] sources() {
    int[] sources = new int[surface.vertexCount()];
    for (int vertex = welded.length - 1; vertex >= 0; vertex--) {
      if (welded[vertex] != UNUSED) {
        sources[welded[vertex]] = vertex;
      }
    }
    return sources;
  }

  /**
   * Returns the two vertices of the surface that each loose edge joins. A loose edge is a piece of
   * a line that is no triangle's side.
   *
   * @throws IllegalArgumentException if a line names no vertex
   */
  public List<int[]> looseEdges() {
    int[] ends = faces.segments();
    if (Arrays.stream(ends).anyMatch(vertex -> vertex < 0 || vertex >= vertexCount())) {
      throw new IllegalArgumentException("an 'l' line names a vertex that the mesh doesn't have");
    }
    Map<Long, int[]> loose = new LinkedHashMap<>();
    for (int i = 0; i < ends.length; i += 2) {
      int[] edge = {welded[ends[i]], welded[ends[i + 1]]};
      if (edge[0] != edge[1] && edge[0] != UNUSED && edge[1] != UNUSED) {
        loose.put(unordered(new int[] {0, edge[0], edge[1]}), edge);
      }
    }
    for (int side = 0; side < 3 * surface.triangleCount() && !loose.isEmpty(); side++) {
      loose.remove(unordered(new int[] {0, surface.at(side), surface.at(Corners.next(side))}));
    }
    return List.copyOf(loose.values());
  }

  public Faces faces() {
    return faces;
  }

  public TriangleMesh surface() {
    return surface;
  }

  public Ignored ignored() {
    return ignored;
  }
}
