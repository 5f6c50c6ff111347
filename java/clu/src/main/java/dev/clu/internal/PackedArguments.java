package dev.clu.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A run of kernel arguments in the form that the native library reads: for each, its kind, its size
 * and its bytes. It is reused from call to call, and is for one thread at a time.
 */
public final class PackedArguments {
  private static final int HEADER_SIZE = 2 * Integer.BYTES;

  /** What an argument's bytes stand for. */
  enum Kind {
    VALUE,
    NULL,
    OBJECT,
    LOCAL,
    LOCAL_PER_ITEM
  }

  private ByteBuffer bytes = ByteBuffer.allocate(256).order(ByteOrder.nativeOrder());
  private int size;

  /** Forgets the arguments. */
  public void clear() {
    size = 0;
  }

  /** Returns an array that starts with the arguments. */
  public byte[] array() {
    return bytes.array();
  }

  /** Returns how many bytes of the array they take. */
  public int size() {
    return size;
  }

  /** Adds the low {@code count} bytes of {@code bits}. Every supported system is little-endian. */
  public void addBits(long bits, int count) {
    int start = add(Kind.VALUE, count);
    bytes.putLong(start, bits);
  }

  /** Adds a null pointer. */
  public void addNull() {
    add(Kind.NULL, 0);
  }

  /** Adds a buffer, an image or a sampler, which the caller keeps reachable. */
  public void addObject(Handle handle) {
    int start = add(Kind.OBJECT, Long.BYTES);
    bytes.putLong(start, handle.id());
  }

  /** Adds {@code count} bytes of local memory, for each work-group or for each work-item. */
  public void addLocal(long count, boolean isPerWorkItem) {
    int start = add(isPerWorkItem ? Kind.LOCAL_PER_ITEM : Kind.LOCAL, Long.BYTES);
    bytes.putLong(start, count);
  }

  /** Adds a value of {@code count} zero bytes, and returns them for the caller to fill in. */
  public ByteBuffer addValue(int count) {
    int start = add(Kind.VALUE, count);
    Arrays.fill(bytes.array(), start, start + count, (byte) 0);
    return bytes.slice(start, count).order(ByteOrder.nativeOrder());
  }

  /** Returns where the argument's bytes start, with room there for a {@code long} at least. */
  @SuppressWarnings("EnumOrdinal") // BridgeTest holds the native library to the same order.
  private int add(Kind kind, int count) {
    int start = size + HEADER_SIZE;
    if (start + count + Long.BYTES > bytes.capacity()) {
      byte[] larger = Arrays.copyOf(bytes.array(), 2 * (start + count + Long.BYTES));
      bytes = ByteBuffer.wrap(larger).order(ByteOrder.nativeOrder());
    }
    bytes.putInt(size, kind.ordinal()).putInt(size + Integer.BYTES, count);
    size = start + count;
    return start;
  }
}
