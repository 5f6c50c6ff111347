package dev.clu.cloth.contact;

import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.model.TriangleMesh;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The vertices, edges and triangles of cloths and colliders, and the stitches, each with the range
 * of others that it looks for. They are the structs {@code Element} of kernels/contact/tree.cl.
 *
 * <p>Only cloth looks, so that the work is spread evenly however large a collider's elements are.
 * Those that are looked for come first, in an order that keeps near ones together.
 *
 * <p>A pair finds its friction of the last span by its four points. In a sharp fold, a vertex and a
 * triangle share theirs with two edges, so the order of the points tells the two pairs apart: a
 * cloth's edge ends on its greater point, and its triangle has the greatest in the middle.
 */
final class ElementTable {
  private static final int SIZE = 8;
  private static final int KIND = 3;
  private static final int TRIANGLES = 4;
  private static final int PARTNERS = 6;

  private static final int STITCH = 0;
  private static final int VERTEX = 1;
  private static final int EDGE = 2;
  private static final int TRIANGLE = 3;

  final int[] packed;

  /** How many are looked for. */
  final int sought;

  /** The first and the last edge, and triangle, that cloth may not cross. */
  final int[] solidEdges;

  final int[] solidTriangles;

  private final Bodies bodies;
  private int count;

  ElementTable(Assembly assembly, Bodies bodies, List<Outline> outlines, boolean hasLayers) {
    this.bodies = bodies;
    Edges edges = new Edges(assembly.start);
    long ofColliders =
        outlines.stream().mapToLong(o -> o.edges().length / 2 + o.triangles().length / 3).sum();
    long searched = bodies.count + edges.count() + ofColliders;
    if (searched > ElementTree.MAX_ELEMENTS) {
      throw new IllegalArgumentException(
          "the cloths and colliders have "
              + searched
              + " vertices, edges and faces, and the limit is "
              + ElementTree.MAX_ELEMENTS);
    }
    sought = (int) searched;
    packed = new int[SIZE * (sought + assembly.triangles + assembly.stitches.length / 2)];
    IntStream.range(0, bodies.count).forEach(point -> add(VERTEX, -1, -1, point));
    TriangleMesh mesh = assembly.start;
    for (int edge = 0; edge < edges.count(); edge++) {
      int side = edges.side(edge, 0);
      int last = edges.side(edge, edges.sideCount(edge) - 1);
      int from = mesh.at(side);
      int to = mesh.at(Corners.next(side));
      // An element has room for two triangles, so an edge that has more is never gone.
      add(
          EDGE,
          edges.sideCount(edge) > 2 ? -1 : side / 3,
          last / 3,
          Math.min(from, to),
          Math.max(from, to));
    }
    int colliderEdges = count;
    addAll(EDGE, outlines, assembly.particles);
    int colliderTriangles = count;
    addAll(TRIANGLE, outlines, assembly.particles);
    int[] bounds = {0, assembly.particles, bodies.count, colliderEdges, colliderTriangles, sought};
    IntStream.range(1, bounds.length).forEach(i -> gather(bounds[i - 1], bounds[i]));
    solidEdges = new int[] {hasLayers ? bodies.count : colliderEdges, colliderTriangles - 1};
    solidTriangles = new int[] {colliderTriangles, sought - 1};

    IntStream.range(0, assembly.particles).forEach(i -> lookFor(i, colliderTriangles, sought));
    IntStream.range(bodies.count, colliderEdges)
        .forEach(i -> lookFor(i, hasLayers ? i + 1 : colliderEdges, colliderTriangles));
    for (int t = 0; t < assembly.triangles; t++) {
      // Contact is the same on both faces, so the winding need not be kept.
      int[] corners = {mesh.at(3 * t), mesh.at(3 * t + 1), mesh.at(3 * t + 2)};
      Arrays.sort(corners);
      add(TRIANGLE, t, t, corners[0], corners[2], corners[1]);
      lookFor(count - 1, hasLayers ? 0 : assembly.particles, bodies.count);
    }
    for (int i = 0; i < assembly.stitches.length; i += 2) {
      add(STITCH, -1, -1, assembly.stitches[i], assembly.stitches[i + 1]);
    }
  }

  int count() {
    return count;
  }

  private void addAll(int kind, List<Outline> outlines, int firstPoint) {
    int first = firstPoint;
    for (Outline outline : outlines) {
      int[] own = kind == EDGE ? outline.edges() : outline.triangles();
      for (int i = 0; i < own.length; i += kind) {
        add(kind, -1, -1, first + own[i], first + own[i + 1], first + own[i + kind - 1]);
      }
      first += outline.points().size();
    }
  }

  private void add(int kind, int firstTriangle, int lastTriangle, int... points) {
    int at = SIZE * count;
    for (int k = 0; k < 3; k++) {
      packed[at + k] = points[Math.min(k, points.length - 1)];
    }
    packed[at + KIND] = kind;
    packed[at + TRIANGLES] = firstTriangle;
    packed[at + TRIANGLES + 1] = lastTriangle;
    lookFor(count++, 0, 0);
  }

  private void lookFor(int element, int from, int to) {
    packed[SIZE * element + PARTNERS] = from;
    packed[SIZE * element + PARTNERS + 1] = to - 1;
  }

  /**
   * Orders a range of elements as the tree will group them. Pieces that start close together may
   * part, so they are told apart first.
   */
  private void gather(int from, int to) {
    if (to - from <= 1 || from / ElementTree.FAN_OUT == (to - 1) / ElementTree.FAN_OUT) {
      return;
    }
    int axis = longestAxis(from, to);
    boolean isMixed = IntStream.range(from, to).anyMatch(i -> pieceOf(i) != pieceOf(from));
    long[] keys = new long[to - from];
    Arrays.setAll(
        keys, i -> (long) (isMixed ? pieceOf(from + i) : ordered(place(from + i, axis))) << 32 | i);
    Arrays.sort(keys);
    int[] unsorted = Arrays.copyOfRange(packed, SIZE * from, SIZE * to);
    for (int i = 0; i < keys.length; i++) {
      System.arraycopy(unsorted, SIZE * (int) keys[i], packed, SIZE * (from + i), SIZE);
    }
    // The roundest index in the range is where the largest subtrees meet.
    int middle = (to - 1) & -Integer.highestOneBit(from ^ (to - 1));
    gather(from, middle);
    gather(middle, to);
  }

  private int longestAxis(int from, int to) {
    int best = 0;
    float longest = 0;
    for (int axis = 0; axis < 3; axis++) {
      float low = Float.POSITIVE_INFINITY;
      float high = Float.NEGATIVE_INFINITY;
      for (int i = from; i < to; i++) {
        low = Math.min(low, place(i, axis));
        high = Math.max(high, place(i, axis));
      }
      best = high - low > longest ? axis : best;
      longest = Math.max(longest, high - low);
    }
    return best;
  }

  private int pieceOf(int element) {
    return bodies.pieces[packed[SIZE * element]];
  }

  /** Returns twice a coordinate of the middle of an element's first and last points. */
  private float place(int element, int axis) {
    return bodies.starts[4 * packed[SIZE * element] + axis]
        + bodies.starts[4 * packed[SIZE * element + 2] + axis];
  }

  /** Returns an integer that sorts as the float does. */
  private static int ordered(float value) {
    int bits = Float.floatToRawIntBits(value);
    return bits < 0 ? bits ^ Integer.MAX_VALUE : bits;
  }
}
