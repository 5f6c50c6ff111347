package dev.clu.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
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

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private byte[] bytes = new byte[256];
  private int size;

  /** Forgets the arguments. */
  public void clear() {
    size = 0;
  }

  /** Returns an array that starts with the arguments. */
  public byte[] array() {
    return bytes;
  }

  /** Returns how many bytes of the array they take. */
  public int size() {
    return size;
  }

  /** Adds the low {@code count} bytes of {@code bits}. Every supported system is little-endian. */
  public void addBits(long bits, int count) {
    int start = add(Kind.VALUE, count);
    LONGS.set(bytes, start, bits);
  }

  /** Adds a null pointer. */
  public void addNull() {
    add(Kind.NULL, 0);
  }

  /** Adds a buffer, an image or a sampler, which the caller keeps reachable. */
  public void addObject(Handle handle) {
    int start = add(Kind.OBJECT, Long.BYTES);
    LONGS.set(bytes, start, handle.id());
  }

  /** Adds {@code count} bytes of local memory, for each work-group or for each work-item. */
  public void addLocal(long count, boolean isPerWorkItem) {
    int start = add(isPerWorkItem ? Kind.LOCAL_PER_ITEM : Kind.LOCAL, Long.BYTES);
    LONGS.set(bytes, start, count);
  }

  /** Adds a value of {@code count} zero bytes, and returns them for the caller to fill in. */
  public ByteBuffer addValue(int count) {
    int start = add(Kind.VALUE, count);
    Arrays.fill(bytes, start, start + count, (byte) 0);
    return ByteBuffer.wrap(bytes).slice(start, count).order(ByteOrder.nativeOrder());
  }

  /** Returns where the argument's bytes start, with room there for a {@code long} at least. */
  @SuppressWarnings("EnumOrdinal") // BridgeTest holds the native library to the same order.
  private int add(Kind kind, int count) {
    int start = size + HEADER_SIZE;
    if (start + count + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (start + count + Long.BYTES));
    }
    LONGS.set(bytes, size, (long) count << Integer.SIZE | kind.ordinal());
    size = start + count;
    return start;
  }
}
