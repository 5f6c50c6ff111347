package dev.clu.cloth.mesh;

import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The edges of a mesh. A side is a triangle's use of an edge, named by the corner it starts at. */
public final class Edges {
  /**
   * Two vertices and a corner are sorted as one long. {@link TriangleMesh#MAX_VERTICES} fits these.
   */
  private static final int VERTEX_BITS = 20;

  private static final int CORNER_BITS = 23;

  private final TriangleMesh mesh;
  private final int[] sides;
  private final int[] starts;
  private final int[] edgeOfSide;

  public Edges(TriangleMesh mesh) {
    this.mesh = mesh;
    long[] keys = new long[3 * mesh.triangleCount()];
    Arrays.setAll(keys, side -> ends(side) << CORNER_BITS | side);
    Arrays.sort(keys);
    sides = new int[keys.length];
    edgeOfSide = new int[keys.length];
    IntStream.Builder firsts = IntStream.builder();
    int edge = -1;
    for (int i = 0; i < keys.length; i++) {
      if (i == 0 || keys[i] >> CORNER_BITS != keys[i - 1] >> CORNER_BITS) {
        firsts.add(i);
        edge++;
      }
      sides[i] = (int) (keys[i] & ((1 << CORNER_BITS) - 1));
      edgeOfSide[sides[i]] = edge;
    }
    starts = firsts.add(keys.length).build().toArray();
  }

  private long ends(int side) {
    int from = mesh.at(side);
    int to = mesh.at(Corners.next(side));
    return (long) Math.min(from, to) << VERTEX_BITS | Math.max(from, to);
  }

  public int count() {
    return starts.length - 1;
  }

  /** Returns how many triangles meet at an edge. */
  public int sideCount(int edge) {
    return starts[edge + 1] - starts[edge];
  }

  public int side(int edge, int which) {
    return sides[starts[edge] + which];
  }

  public int edgeOf(int side) {
    return edgeOfSide[side];
  }

  /** Returns the other side of a side's edge, or -1 unless exactly two triangles meet there. */
  public int twin(int side) {
    int edge = edgeOf(side);
    return sideCount(edge) == 2 ? side(edge, 0) + side(edge, 1) - side : -1;
  }

  /** Returns whether the mesh has an inside: no edge is the rim of a hole. */
  public boolean isClosed() {
    return IntStream.range(0, count()).allMatch(edge -> sideCount(edge) % 2 == 0);
  }

  /** Returns the mesh with each triangle facing as its neighbours do, where that is possible. */
  public TriangleMesh oriented() {
    return orient(false);
  }

  /** Does {@link #oriented}, and has each closed part face outwards. */
  public TriangleMesh outwards() {
    return orient(true);
  }

  private TriangleMesh orient(boolean outwards) {
    BitSet reached = new BitSet();
    BitSet flipped = new BitSet();
    int[] queue = new int[mesh.triangleCount()];
    int[] parts = new int[queue.length];
    double[] volumes = new double[queue.length];
    int end = 0;
    for (int next = 0, seed = 0; next < queue.length; next++) {
      if (next == end) {
        seed = reached.nextClearBit(seed);
        reached.set(seed);
        queue[end++] = seed;
      }
      int triangle = queue[next];
      Triangle face = mesh.triangle(triangle);
      parts[triangle] = seed;
      volumes[seed] += face.a().dot(face.normal()) * (flipped.get(triangle) ? -1 : 1);
      for (int side = 3 * triangle; side < 3 * triangle + 3; side++) {
        int other = twin(side);
        if (other >= 0 && !reached.get(other / 3)) {
          reached.set(other / 3);
          // Neighbours that agree run along their edge in opposite directions.
          flipped.set(other / 3, flipped.get(triangle) ^ (mesh.at(side) == mesh.at(other)));
          queue[end++] = other / 3;
        }
      }
    }
    IntPredicate isTurned = t -> flipped.get(t) ^ (outwards && volumes[parts[t]] < 0);
    int[] corners = new int[3 * queue.length];
    Arrays.setAll(corners, c -> mesh.at(isTurned.test(c / 3) ? c - c % 3 + (3 - c % 3) % 3 : c));
    return new TriangleMesh(mesh.positions(), corners);
  }
}
