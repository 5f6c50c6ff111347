package dev.clu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** One parameter's place in the block that the native library reads; see {@code arguments.rs}. */
final class Slot {
  private static final int HEADER = 8;

  private static final int VALUE = 0;
  private static final int NULL = 1;
  private static final int OBJECT = 2;
  private static final int LOCAL = 3;
  private static final int LOCAL_PER_ITEM = 4;

  private final ByteBuffer block;
  private final int start;

  /** The most bytes that a value may have. */
  final int room;

  /** Whether it has been written since the native library last took it. */
  boolean isChanged;

  private long header = -1;
  private long word;

  /**
   * The objects in the block and in the kernel, kept from the collector, which would release them.
   */
  private @Nullable Object written;

  private @Nullable Object retained;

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

  void putObject(Object owner, Handle handle) {
    put(OBJECT, 0, handle.id);
    // The native library names a closed object, if it is made to look.
    isChanged |= handle.isClosed();
    if (isChanged) {
      written = owner;
    }
  }

  void applied() {
    if (isChanged) {
      isChanged = false;
      if (written != null || retained != null) {
        written = (int) header == OBJECT ? written : null;
        retained = written;
      }
    }
  }

  void release() {
    written = null;
    retained = null;
  }

  void putLocal(CLLocal local) {
    put(local.isPerWorkItem ? LOCAL_PER_ITEM : LOCAL, 0, local.bytes);
  }

  /** Writes an array of numbers as a value of {@code size} bytes, with zeros after its end. */
  void putArray(Object array, int size) {
    PrimitiveArrays.put(startValue(size), array);
  }

  /** Returns {@code size} zeroed bytes for the caller to write the value into. */
  ByteBuffer startValue(int size) {
    put(VALUE, size, 0);
    // The value is written past the remembered word, which must never match again.
    header = -1;
    isChanged = true;
    for (int at = 0; at < size; at += Long.BYTES) {
      block.putLong(start + HEADER + at, 0);
    }
    return block.slice(start + HEADER, size).order(ByteOrder.nativeOrder());
  }

  private void put(int tag, int size, long newWord) {
    long newHeader = (long) size << Integer.SIZE | tag;
    if (newHeader != header || newWord != word) {
      header = newHeader;
      word = newWord;
      isChanged = true;
      block.putLong(start, newHeader);
      block.putLong(start + HEADER, newWord);
    }
  }
}
