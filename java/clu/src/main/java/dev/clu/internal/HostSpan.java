package dev.clu.internal;

import java.lang.reflect.Array;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Elements on the host that the native library can reach as they are.
 *
 * @param memory an array of numbers, or a direct NIO buffer in the native byte order
 */
public record HostSpan(Object memory, boolean isDirect, long from, long count) {
  /** Returns {@code count} elements of {@code array}, after checking that it has them. */
  public static HostSpan ofArray(Object array, int from, int count) {
    checkRange(from, count, Array.getLength(array), "an array");
    return new HostSpan(array, false, from, count);
  }

  /** Returns the elements of {@code view}, or null if NIO has to convert them. */
  public static @Nullable HostSpan ofNio(NioView view) {
    Buffer slice = view.slice();
    if (view.length() == 0) {
      return new HostSpan(view.newArray(0), false, 0, 0);
    } else if (view.isDirectInNativeOrder()) {
      // A buffer over a closed memory segment throws here, instead of crashing in native code.
      view.get().move(0, view.newArray(1), 1);
      return new HostSpan(slice, true, 0, view.length());
    }
    return slice.hasArray()
        ? new HostSpan(slice.array(), false, slice.arrayOffset(), view.length())
        : null;
  }

  /** Throws unless {@code count} elements at {@code offset} fit in {@code what}, of this length. */
  public static void checkRange(long offset, long count, long length, String what) {
    if (offset < 0 || count < 0 || count > length - offset) {
      throw new IndexOutOfBoundsException(
          count + " elements at offset " + offset + " don't fit in " + what + " of " + length);
    }
  }
}
