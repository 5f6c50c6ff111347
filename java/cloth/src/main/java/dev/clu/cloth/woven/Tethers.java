package dev.clu.cloth.woven;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.DisjointSets;
import dev.clu.cloth.mesh.Geodesics;
import dev.clu.cloth.model.TriangleMesh;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * The two <em>pegs</em> that are nearest to each vertex of a cloth. A peg is a pin that is a mere
 * point.
 *
 * <p>A point that holds a whole cloth puts all the load on a thread or two, and the finer the mesh,
 * the further those would stretch. Real threads lock instead. So no particle may get further from
 * these pegs than it is along the cloth, plus the strain at which the fabric locks. With one tether
 * each, the cloth would gape where the tethers of two pegs meet. A pin along a line spreads its
 * load, and needs none.
 */
final class Tethers {
  /** The tethers of a vertex. */
  static final int EACH = 2;

  /** The most pinned vertices that touch each other and still count as a peg. */
  private static final int LARGEST_PEG = 4;

  /** The pinned vertex that each tether leads to, or -1. */
  final int[] ends;

  final double[] lengths;

  Tethers(TriangleMesh mesh, BitSet pinned) {
    ends = new int[EACH * mesh.vertexCount()];
    lengths = new double[ends.length];
    Arrays.fill(ends, -1);
    Arrays.fill(lengths, Double.POSITIVE_INFINITY);
    List<List<Integer>> pegs = pegsAmong(pinned, mesh);
    if (pegs.isEmpty()) {
      return;
    }
    int[] pegOf = new int[mesh.vertexCount()];
    IntStream.range(0, pegs.size())
        .forEach(peg -> pegs.get(peg).forEach(vertex -> pegOf[vertex] = peg));
    shorten(0, pathsFrom(mesh, pegs, peg -> true), vertex -> true);
    // The second peg's number differs from the first's in some bit, so a few searches find it
    // however many there are.
    for (int bit = 1; bit < pegs.size(); bit *= 2) {
      for (int wanted : new int[] {0, bit}) {
        int mask = bit;
        shorten(
            1,
            pathsFrom(mesh, pegs, peg -> (peg & mask) == wanted),
            vertex -> ends[EACH * vertex] >= 0 && (pegOf[ends[EACH * vertex]] & mask) != wanted);
      }
    }
  }

  private static Geodesics pathsFrom(
      TriangleMesh mesh, List<List<Integer>> pegs, IntPredicate isChosen) {
    BitSet origins = new BitSet();
    IntStream.range(0, pegs.size())
        .filter(isChosen)
        .forEach(peg -> pegs.get(peg).forEach(origins::set));
    return new Geodesics(mesh, origins);
  }

  private void shorten(int which, Geodesics paths, IntPredicate applies) {
    for (int vertex = 0; vertex < paths.sources.length; vertex++) {
      if (applies.test(vertex) && paths.distances[vertex] < lengths[EACH * vertex + which]) {
        ends[EACH * vertex + which] = paths.sources[vertex];
        lengths[EACH * vertex + which] = paths.distances[vertex];
      }
    }
  }

  /** Returns the small clusters of pinned vertices. */
  private static List<List<Integer>> pegsAmong(BitSet pinned, TriangleMesh mesh) {
    DisjointSets clusters = new DisjointSets(mesh.vertexCount());
    for (int side = 0; side < 3 * mesh.triangleCount(); side++) {
      int from = mesh.at(side);
      int to = mesh.at(Corners.next(side));
      if (pinned.get(from) && pinned.get(to)) {
        clusters.join(from, to);
      }
    }
    return pinned.stream()
        .boxed()
        .collect(groupingBy(clusters::find, TreeMap::new, toList()))
        .values()
        .stream()
        .filter(cluster -> cluster.size() <= LARGEST_PEG)
        .toList();
  }
}
