package dev.clu.stream;

/** Arithmetic that Java 17's {@code Math} lacks. */
final class Numbers {
  private Numbers() {}

  static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
