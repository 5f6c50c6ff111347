package dev.clu.stream;

/** The kernels that go round a chain. Recipes that are equal must write the same code. */
interface Recipe {
  /** It has no kernels, and serves to have a chain translated. */
  Recipe NONE = (chain, tuning) -> "";

  /**
   * Returns the OpenCL C that follows the chain's.
   *
   * @throws IllegalArgumentException if the chain's types don't suit it
   */
  String code(FusedChain chain, Tuning tuning);

  /** Returns what its kernels do with the elements, for {@link CLStream#explain}. */
  default String purpose() {
    return "reduce";
  }

  /** Returns whether a CPU should run neighbouring work-items in the lanes of its vectors. */
  default boolean runsSideBySide(FusedChain chain) {
    return false;
  }
}
