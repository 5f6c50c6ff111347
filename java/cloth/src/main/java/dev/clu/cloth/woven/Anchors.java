package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The pins, and the {@link Tethers} that lead to them. Cloth that tears has no tethers. */
final class Anchors {
  /** The tension at which threads lock, in N/m. */
  private static final double LOCKING_TENSION = 20;

  /** Two entries in the list of pinned vertices, and the distance along the cloth between them. */
  private record Span(int first, int second, double length) {}

  /** The struct {@code Tie} of each tether. The first of a pinned particle leads to its own pin. */
  final CLBuffer<int[]> ties;

  /**
   * For each pinned vertex, where it is at the start of an advance, and its velocity during that.
   */
  final CLBuffer<float[]> tracks;

  private final Assembly assembly;
  private final int[] entries;
  private final float[] lengths;
  private final List<Span> spans = new ArrayList<>();
  private float[] writtenTracks = {};

  Anchors(Workspace workspace, Assembly assembly) {
    this.assembly = assembly;
    entries = new int[Tethers.EACH * assembly.particles];
    lengths = new float[entries.length];
    Arrays.fill(entries, -1);
    IntStream.range(0, assembly.pinned.length)
        .forEach(entry -> entries[Tethers.EACH * assembly.pinned[entry]] = entry);
    assembly.parts.stream()
        .filter(part -> Double.isInfinite(part.cloth().tearStrain()))
        .forEach(this::tether);
    ties = workspace.ints(2L * entries.length);
    tracks = workspace.floats(8L * Math.max(assembly.pinned.length, 1));
  }

  private void tether(Assembly.Part part) {
    int first = part.firstParticle();
    BitSet pinned = assembly.isPinned.get(first, first + part.particles());
    Tethers tethers = new Tethers(part.rest(), pinned);
    IntUnaryOperator entryOf = vertex -> entries[Tethers.EACH * (first + vertex)];
    for (int i = 0; i < tethers.ends.length; i++) {
      int vertex = i / Tethers.EACH;
      if (tethers.ends[i] >= 0 && !pinned.get(vertex)) {
        entries[Tethers.EACH * first + i] = entryOf.applyAsInt(tethers.ends[i]);
        lengths[Tethers.EACH * first + i] = (float) tethers.lengths[i];
      } else if (tethers.ends[i] >= 0 && tethers.ends[i] != vertex) {
        spans.add(
            new Span(
                entryOf.applyAsInt(vertex),
                entryOf.applyAsInt(tethers.ends[i]),
                tethers.lengths[i]));
      }
    }
  }

  /** Gives the tethers the slack of these fabrics. */
  void setFabrics(List<Fabric> fabrics) {
    int[] packed = new int[2 * entries.length];
    for (int i = 0; i < entries.length; i++) {
      Fabric fabric = fabrics.get(assembly.partOf(i / Tethers.EACH));
      double slack = LOCKING_TENSION / Math.min(fabric.warp(), fabric.weft());
      packed[2 * i] = entries[i];
      packed[2 * i + 1] = Float.floatToRawIntBits((float) (lengths[i] * (1 + slack)));
    }
    ties.write(packed);
  }

  /**
   * Sets the pins on their way, and returns a factor for the tethers' lengths. It is over 1 if pins
   * are pulled further apart than the cloth reaches, which tethers would otherwise fight.
   */
  double move(List<Vec3> from, List<Vec3> to, double seconds) {
    float[] packed = new float[(int) tracks.getLength()];
    for (int i = 0; i < from.size(); i++) {
      from.get(i).store(packed, 8 * i);
      to.get(i).minus(from.get(i)).times(1 / seconds).store(packed, 8 * i + 4);
    }
    // A write waits for the device, so it is spared while nothing moves.
    if (!Arrays.equals(packed, writtenTracks)) {
      tracks.write(packed);
      writtenTracks = packed;
    }
    return spans.stream()
        .mapToDouble(span -> to.get(span.first).distanceTo(to.get(span.second)) / span.length)
        .reduce(1, Math::max);
  }
}
