package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLU;

/** Copies any array that a lambda may capture to a buffer. */
final class ArrayBuffers {
  private ArrayBuffers() {}

  static CLBuffer<?> copyOf(CLU clu, Object array) {
    if (array instanceof byte[] bytes) {
      return clu.createMem(bytes);
    } else if (array instanceof short[] shorts) {
      return clu.createMem(shorts);
    } else if (array instanceof int[] ints) {
      return clu.createMem(ints);
    } else if (array instanceof long[] longs) {
      return clu.createMem(longs);
    } else if (array instanceof float[] floats) {
      return clu.createMem(floats);
    } else if (array instanceof double[] doubles) {
      return clu.createMem(doubles);
    } else if (array instanceof boolean[] truths) {
      byte[] bytes = new byte[truths.length];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (truths[i] ? 1 : 0);
      }
      return clu.createMem(bytes);
    } else if (array instanceof char[] letters) {
      short[] shorts = new short[letters.length];
      for (int i = 0; i < shorts.length; i++) {
        shorts[i] = (short) letters[i];
      }
      return clu.createMem(shorts);
    }
    return clu.createMem((Record[]) array);
  }
}
