package dev.clu;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One parameter's place in the block that the native library reads; see {@code arguments.rs}. */
final class Slot {
  private static final int HEADER = 8;

  private static final int VALUE = 0;
  private static final int NULL = 1;
  private static final int BUFFER = 2;
  private static final int LOCAL = 3;
  private static final int LOCAL_PER_ITEM = 4;

  private final ByteBuffer block;
  private final int start;

  /** The most bytes that a value may have. */
  final int room;

  Slot(ByteBuffer block, int start, int end) {
    this.block = block;
    this.start = start;
    room = end - start - HEADER;
  }

  /** Writes the low {@code size} bytes of {@code bits}. Every supported system is little-endian. */
  void putBits(long bits, int size) {
    put(VALUE, size, bits);
  }

  void putNull() {
    put(NULL, 0, 0);
  }

  void putBuffer(CLBuffer<?> buffer) {
    put(BUFFER, 0, buffer.handle.id);
  }

  void putLocal(CLLocal local) {
    put(local.isPerWorkItem ? LOCAL_PER_ITEM : LOCAL, 0, local.bytes);
  }

  /** Writes an array of numbers as a value of {@code size} bytes, with zeros after its end. */
  void putArray(Object array, int size) {
    ByteBuffer value = startValue(size);
    if (array instanceof float[] floats) {
      value.asFloatBuffer().put(floats);
    } else if (array instanceof int[] ints) {
      value.asIntBuffer().put(ints);
    } else if (array instanceof double[] doubles) {
      value.asDoubleBuffer().put(doubles);
    } else if (array instanceof long[] longs) {
      value.asLongBuffer().put(longs);
    } else if (array instanceof short[] shorts) {
      value.asShortBuffer().put(shorts);
    } else {
      value.put((byte[]) array);
    }
  }

  /** Returns {@code size} zeroed bytes for the caller to write the value into. */
  ByteBuffer startValue(int size) {
    put(VALUE, size, 0);
    for (int at = Long.BYTES; at < size; at += Long.BYTES) {
      block.putLong(start + HEADER + at, 0);
    }
    return block.slice(start + HEADER, size).order(ByteOrder.nativeOrder());
  }

  /** Returns the bytes in {@code value} if it is an array of numbers, and otherwise -1. */
  static long sizeOfArray(Object value) {
    int width = 0;
    if (value instanceof float[] || value instanceof int[]) {
      width = Integer.BYTES;
    } else if (value instanceof double[] || value instanceof long[]) {
      width = Long.BYTES;
    } else if (value instanceof short[]) {
      width = Short.BYTES;
    } else if (value instanceof byte[]) {
      width = Byte.BYTES;
    }
    return width == 0 ? -1 : (long) width * Array.getLength(value);
  }

  private void put(int tag, int size, long word) {
    block.putLong(start, (long) size << Integer.SIZE | tag);
    block.putLong(start + HEADER, word);
  }
}
