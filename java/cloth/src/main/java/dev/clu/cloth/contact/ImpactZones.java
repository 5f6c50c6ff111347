package dev.clu.cloth.contact;

import dev.clu.cloth.mesh.DisjointSets;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * The last resort, for the pairs of one span that a search couldn't prove to have stayed apart.
 *
 * <p>The particles of such a <em>danger</em> join one zone, and all of a zone move by the same
 * vector, so nothing in it can cross. That may endanger other pairs, which then join too. Zones
 * only grow, so this ends, at the worst with all the cloth in one.
 *
 * <p>A zone moves with its pins if it has any, or else with the colliders that it met, or else with
 * its centre of mass. So it is an inelastic collision, and caps no speed.
 */
final class ImpactZones {
  /** The numbers in the struct {@code Danger} of kernels/contact/search.cl. */
  static final int DANGER_SIZE = 8;

  /** A weighted mean of moves. */
  private static final class Mean {
    private Vec3 sum = Vec3.ZERO;
    private double weight;

    void add(Vec3 move, double share) {
      sum = sum.plus(move.times(share));
      weight += share;
    }

    Vec3 get() {
      return sum.times(1 / weight);
    }
  }

  /** The move of a collider where it met a particle. */
  private record Shove(int particle, Vec3 move) {}

  private final float[] starts;
  private final float[] proposed;
  private final double[] masses;
  private final BitSet isPinned;
  private final DisjointSets zones;
  private final BitSet isMember = new BitSet();

  /**
   * Particles whose zones stand still, because even their common move was rounded into a danger.
   */
  private final BitSet isHalted = new BitSet();

  /** Particles that a collider has reached in spite of their zones. */
  private final BitSet isOverrun = new BitSet();

  private final BitSet isShoved = new BitSet();
  private final List<Shove> shoves = new ArrayList<>();

  /** Takes each point's start and proposed end as four floats, and the masses of the particles. */
  ImpactZones(float[] starts, float[] proposed, double[] masses, BitSet isPinned) {
    this.starts = starts;
    this.proposed = proposed;
    this.masses = masses;
    this.isPinned = isPinned;
    zones = new DisjointSets(masses.length);
  }

  /** Takes in the dangers of a search, and returns whether that has changed any zone. */
  boolean absorb(int[] packed) {
    // The device lists them in any order.
    List<int[]> dangers =
        IntStream.range(0, packed.length / DANGER_SIZE)
            .mapToObj(i -> Arrays.copyOfRange(packed, DANGER_SIZE * i, DANGER_SIZE * (i + 1)))
            .sorted(Arrays::compare)
            .toList();
    List<int[]> fresh = new ArrayList<>();
    boolean hasHalted = false;
    isOverrun.clear();
    for (int[] danger : dangers) {
      int[] own = particlesOf(danger);
      boolean meetsCollider = own.length < 4;
      if (!isMember.get(own[0])
          || Arrays.stream(own).anyMatch(each -> zones.find(each) != zones.find(own[0]))
          || (meetsCollider && !isShoved.get(own[0]))) {
        fresh.add(danger);
      } else if (meetsCollider) {
        isOverrun.set(own[0]);
      } else {
        hasHalted |= !isHalted.get(own[0]);
        isHalted.set(own[0]);
      }
    }
    fresh.forEach(this::join);
    return hasHalted || !fresh.isEmpty();
  }

  private int[] particlesOf(int[] danger) {
    return Arrays.stream(danger, 0, 4).filter(point -> point < masses.length).toArray();
  }

  private void join(int[] danger) {
    int[] own = particlesOf(danger);
    for (int particle : own) {
      isMember.set(particle);
      zones.join(particle, own[0]);
    }
    if (own.length < 4) {
      Mean collider = new Mean();
      IntStream.range(0, 4)
          .filter(k -> danger[k] >= masses.length)
          .forEach(k -> collider.add(moveOf(danger[k]), Float.intBitsToFloat(danger[4 + k])));
      isShoved.set(own[0]);
      shoves.add(new Shove(own[0], collider.get()));
    }
  }

  /**
   * Returns the points' ends with the zones' moves. The fourth float of a member names its zone.
   */
  float[] ends() {
    Map<Integer, Mean> byMass = new HashMap<>();
    Map<Integer, Mean> byColliders = new HashMap<>();
    Map<Integer, Mean> byPins = new HashMap<>();
    Map<Integer, Mean> halted = new HashMap<>();
    isMember.stream()
        .forEach(i -> meanOf(isPinned.get(i) ? byPins : byMass, i).add(moveOf(i), masses[i]));
    shoves.forEach(shove -> meanOf(byColliders, shove.particle).add(shove.move, 1));
    isHalted.stream().forEach(i -> meanOf(halted, i).add(Vec3.ZERO, 1));
    Map<Integer, Mean> moves = new HashMap<>(byMass);
    List.of(byColliders, byPins, halted).forEach(moves::putAll);
    float[] ends = proposed.clone();
    isMember.stream()
        .forEach(
            i -> {
              pointOf(starts, i).plus(meanOf(moves, i).get()).store(ends, 4 * i);
              ends[4 * i + 3] = zones.find(i) + 1;
            });
    return ends;
  }

  /**
   * Reports each particle that is overrun, and each pin that is held back by over {@code limit}.
   */
  void reportCrushed(float[] ends, double limit, ObjIntConsumer<Vec3> report) {
    isMember.stream()
        .filter(
            i ->
                isOverrun.get(i)
                    || (isPinned.get(i)
                        && pointOf(ends, i).distanceTo(pointOf(proposed, i)) > limit))
        .forEach(i -> report.accept(pointOf(ends, i), i));
  }

  private Mean meanOf(Map<Integer, Mean> means, int particle) {
    return means.computeIfAbsent(zones.find(particle), zone -> new Mean());
  }

  private Vec3 moveOf(int point) {
    return pointOf(proposed, point).minus(pointOf(starts, point));
  }

  private static Vec3 pointOf(float[] points, int index) {
    return new Vec3(points[4 * index], points[4 * index + 1], points[4 * index + 2]);
  }
}
