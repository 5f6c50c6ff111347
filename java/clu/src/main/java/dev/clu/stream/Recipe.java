package dev.clu.stream;

/** The kernels that go round a chain. Recipes that are equal must write the same code. */
interface Recipe {
  /**
   * Returns the OpenCL C that follows the chain's.
   *
   * @throws IllegalArgumentException if the chain's types don't suit it
   */
  String code(FusedChain chain, Tuning tuning);
}
