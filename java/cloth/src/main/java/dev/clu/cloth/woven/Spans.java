package dev.clu.cloth.woven;

/**
 * Chooses how long contact goes between two searches, and how long its steps may be.
 *
 * <p>Long spans are cheap, but a sudden jerk brings together elements that weren't listed, and a
 * hard blow overcomes a pair's spring. An impact zone would then put their particles far from where
 * their stiff threads want them. So a span that fails is taken again in shorter ones, whose shorter
 * steps allow stiffer springs. Only the shortest is mended with zones.
 */
final class Spans {
  private static final double LONGEST = 1.0 / 180;

  /** The least share of that, and of the calm step. */
  private static final double LEAST_SHARE = 1.0 / 16;

  private static final double GROWTH = 1.25;
  private static final double RETREAT = 4;

  /** Cloth that is 1 m thick would rest well in steps of so many seconds. */
  private static final double STEP_PER_ROOT_METRE = 0.006;

  /** The longest step at which the weight of a pile hardly squeezes its lowest layer. */
  final double calmStep;

  private double share = 1;

  Spans(double thinnestCloth) {
    calmStep = STEP_PER_ROOT_METRE * Math.sqrt(thinnestCloth);
  }

  /** Returns the longest that the next span may be. */
  double seconds() {
    return share * LONGEST;
  }

  double longestStep() {
    return share * calmStep;
  }

  /** Returns whether a span that fails now should be taken again. */
  boolean canShorten() {
    return share > LEAST_SHARE * GROWTH;
  }

  void lengthen() {
    share = Math.min(share * GROWTH, 1);
  }

  void shorten() {
    share = Math.max(share / RETREAT, LEAST_SHARE);
  }
}
