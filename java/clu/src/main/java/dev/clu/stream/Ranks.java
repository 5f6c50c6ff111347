package dev.clu.stream;

/** The code that orders numbers as Java's boxes do; see {@code rank.cl}. */
final class Ranks {
  private Ranks() {}

  static String code(FusedChain chain) {
    boolean hasDoubles =
        chain.element.javaClass() == Double.class
            || (chain.has(Step.Kind.KEY) && chain.given(Step.Kind.KEY).javaClass() == Double.class);
    return "#define HAS_DOUBLES " + (hasDoubles ? 1 : 0) + "\n" + Plan.file("rank.cl") + "\n";
  }
}
