package dev.clu.internal;

import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Bytes on the host that the native library can reach.
 *
 * @param width the bytes in one element of {@code memory}
 * @param from the first byte
 */
public record HostSpan(Object memory, Kind kind, int width, long from, long size) {
  /** What the memory is. The native library names these. */
  public enum Kind {
    /** An array of numbers. */
    ARRAY,
    /** A direct NIO buffer in the native byte order. */
    DIRECT,
    /** An object that keeps the memory at the address {@code from} valid. */
    ADDRESS,
    /** A {@link HostCopier}. */
    COPIER
  }

  /** Returns {@code count} numbers of {@code array}, after checking that it has them. */
  public static HostSpan ofArray(Object array, int from, int count) {
    checkRange(from, count, Array.getLength(array), "an array");
    long width = PrimitiveArrays.widthOf(array.getClass().getComponentType());
    return new HostSpan(array, Kind.ARRAY, (int) width, from * width, count * width);
  }

  /** Returns the elements of {@code view}, or null if NIO has to convert them. */
  public static @Nullable HostSpan ofNio(NioView view) {
    Buffer slice = view.slice();
    if (view.length() == 0) {
      return ofArray(view.newArray(0), 0, 0);
    } else if (view.isDirectInNativeOrder()) {
      // A buffer over a closed memory segment throws here, instead of crashing in native code.
      view.get().move(0, view.newArray(1), 1);
      int width = PrimitiveArrays.widthOf(view.arrayClass().getComponentType());
      return new HostSpan(slice, Kind.DIRECT, width, 0, (long) width * view.length());
    }
    return slice.hasArray() ? ofArray(slice.array(), slice.arrayOffset(), view.length()) : null;
  }

  /** Does {@link #ofNio} for a transfer that outlasts its call, or says why it can't. */
  public static HostSpan ofLastingNio(NioView view) {
    HostSpan host = ofNio(view);
    if (host == null) {
      throw new IllegalArgumentException(
          "this NIO buffer's elements need converting, which only blocking transfers do; use a"
              + " direct one in the native order");
    } else if (host.kind == Kind.DIRECT && Arenas.canFree(view.slice())) {
      throw new IllegalArgumentException(
          "this NIO buffer's arena could be closed while the device uses it; use a blocking"
              + " transfer, CLSegments, Arena.ofAuto() or createPinnedMemory");
    }
    return host;
  }

  /** Returns the {@code size} bytes that {@code copier} copies. */
  public static HostSpan ofCopier(HostCopier copier, long size) {
    return new HostSpan(copier, Kind.COPIER, 1, 0, size);
  }

  /** Returns its kind as the native library takes it, which is quicker than a constant. */
  @SuppressWarnings("EnumOrdinal") // BridgeTest holds both sides to one order.
  public int kindCode() {
    return kind.ordinal();
  }

  /** Throws unless {@code count} elements at {@code offset} fit in {@code what}, of this length. */
  public static void checkRange(long offset, long count, long length, String what) {
    if (offset < 0 || count < 0 || count > length - offset) {
      throw new IndexOutOfBoundsException(
          count + " elements at offset " + offset + " don't fit in " + what + " of " + length);
    }
  }
}
