package dev.clu.cloth.mesh;

import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.PriorityQueue;

/**
 * The distance along a mesh from each vertex to the nearest of some sources.
 *
 * <p>This is Dijkstra's search, except that a path may also cross a triangle: given the distances
 * to two corners, the source is placed in the triangle's plane, and the third corner is measured
 * straight to it. On a flat mesh that is exact.
 */
public final class Geodesics {
  private record Visit(int vertex, double distance) {}

  /** Infinite for a vertex that is joined to no source. */
  public final double[] distances;

  /** The nearest source of each vertex, or -1. */
  public final int[] sources;

  private final TriangleMesh mesh;
  private final PriorityQueue<Visit> front =
      new PriorityQueue<>(Comparator.comparingDouble(Visit::distance));

  /** Measures from the vertices in {@code origins}. */
  public Geodesics(TriangleMesh mesh, BitSet origins) {
    this.mesh = mesh;
    distances = new double[mesh.vertexCount()];
    sources = new int[distances.length];
    Arrays.fill(distances, Double.POSITIVE_INFINITY);
    Arrays.fill(sources, -1);
    origins.stream().forEach(origin -> offer(origin, 0, origin));
    Grouping corners = new Grouping(distances.length, 3 * mesh.triangleCount(), mesh::at);
    BitSet isSettled = new BitSet();
    while (!front.isEmpty()) {
      int vertex = front.remove().vertex();
      for (int i = corners.starts[vertex];
          !isSettled.get(vertex) && i < corners.starts[vertex + 1];
          i++) {
        int next = Corners.next(corners.items[i]);
        int second = mesh.at(next);
        int third = mesh.at(Corners.next(next));
        reach(second, vertex, third, isSettled);
        reach(third, vertex, second, isSettled);
      }
      isSettled.set(vertex);
    }
  }

  private void reach(int target, int from, int beside, BitSet isSettled) {
    if (!isSettled.get(target)) {
      double alongEdge = distances[from] + mesh.vertex(from).distanceTo(mesh.vertex(target));
      boolean canCross = isSettled.get(beside) && sources[beside] == sources[from];
      offer(
          target,
          canCross ? Math.min(alongEdge, across(target, from, beside)) : alongEdge,
          sources[from]);
    }
  }

  /**
   * Returns the straight distance through the edge from a to b, or infinity if that line misses the
   * edge.
   */
  private double across(int target, int a, int b) {
    Vec3 edge = mesh.vertex(b).minus(mesh.vertex(a));
    Vec3 offset = mesh.vertex(target).minus(mesh.vertex(a));
    double length = edge.length();
    double x = offset.dot(edge) / length;
    double y = offset.cross(edge).length() / length;
    double sourceX =
        (Math.pow(distances[a], 2) - Math.pow(distances[b], 2)) / (2 * length) + length / 2;
    double sourceDepth = Math.sqrt(Math.max(Math.pow(distances[a], 2) - sourceX * sourceX, 0));
    double crossing = sourceX + (x - sourceX) * sourceDepth / (sourceDepth + y);
    return crossing >= 0 && crossing <= length
        ? Math.hypot(x - sourceX, y + sourceDepth)
        : Double.POSITIVE_INFINITY;
  }

  private void offer(int vertex, double distance, int source) {
    if (distance < distances[vertex]) {
      distances[vertex] = distance;
      sources[vertex] = source;
      front.add(new Visit(vertex, distance));
    }
  }
}
