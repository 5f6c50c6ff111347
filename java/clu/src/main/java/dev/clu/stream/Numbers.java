package dev.clu.stream;

import dev.clu.CLBuffer;

/** The arithmetic of sizes. */
final class Numbers {
  private Numbers() {}

  static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }

  /** Returns the bytes of so many elements, or the largest long if that is less. */
  static long bytesOf(long length, int elementSize) {
    return length > Long.MAX_VALUE / elementSize ? Long.MAX_VALUE : length * elementSize;
  }

  static long bytesOf(CLBuffer<?> buffer) {
    return bytesOf(buffer.getLength(), buffer.getType().getSize());
  }
}
