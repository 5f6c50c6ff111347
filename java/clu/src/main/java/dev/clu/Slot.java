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

  /** The most bytes that a value may have. */
  final int room;

  /** Whether it has been written since the native library last took it. */
  boolean isChanged;

  private final ByteBuffer block;
  private final int start;

  /** What is taken without asking {@link ArgumentRule}: the boxed type, or the buffer's type. */
  private final @Nullable Object common;

  private long header = -1;
  private long word;

  /** The object that the kernel has, kept from the collector, which would release it. */
  private @Nullable Object retained;

  Slot(ByteBuffer block, int start, int end, CLParameter parameter) {
    this.block = block;
    this.start = start;
    room = end - start - HEADER;
    common = ArgumentRule.commonType(parameter);
  }

  /** Writes {@code value} if it is what the parameter is nearly always given. */
  @SuppressWarnings("ReferenceEquality")
  boolean putCommon(@Nullable Object value) {
    if (value instanceof CLBuffer<?> buffer && buffer.getType() == common) {
      putObject(buffer.handle);
    } else if (value instanceof Integer number && common == Integer.class) {
      putBits(number, Integer.BYTES);
    } else if (value instanceof Float number && common == Float.class) {
      putBits(Float.floatToRawIntBits(number), Float.BYTES);
    } else {
      return false;
    }
    return true;
  }

  /** Writes the low {@code size} bytes of {@code bits}. Every supported system is little-endian. */
  void putBits(long bits, int size) {
    put(VALUE, size, bits);
  }

  void putNull() {
    put(NULL, 0, 0);
  }

  void putObject(Handle handle) {
    put(OBJECT, 0, handle.id);
    // The native library names a closed object, if it is made to look.
    if (handle.isClosed()) {
      isChanged = true;
    }
  }

  void putLocal(CLLocal local) {
    put(local.isPerWorkItem ? LOCAL_PER_ITEM : LOCAL, 0, local.bytes);
  }

  /** Returns {@code size} zeroed bytes for the caller to write the value into. */
  ByteBuffer startValue(int size) {
    put(VALUE, size, 0);
    // The caller writes over the remembered word, which must never match again.
    header = -1;
    isChanged = true;
    for (int at = 0; at < size; at += Long.BYTES) {
      block.putLong(start + HEADER + at, 0);
    }
    return block.slice(start + HEADER, size).order(ByteOrder.nativeOrder());
  }

  /** Notes that the native library has taken {@code value} from this slot. */
  void applied(@Nullable Object value) {
    isChanged = false;
    if ((int) header == OBJECT) {
      retained = value;
    } else if (retained != null) {
      retained = null;
    }
  }

  private void put(int tag, int size, long newWord) {
    long newHeader = (long) size << Integer.SIZE | tag;
    if (newHeader != header) {
      header = newHeader;
      block.putLong(start, newHeader);
    } else if (newWord == word) {
      return;
    }
    word = newWord;
    isChanged = true;
    block.putLong(start + HEADER, newWord);
  }
}
