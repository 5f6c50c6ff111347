package dev.clu;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Elements on the host that the native library can reach as they are.
 *
 * @param memory an array of numbers, or a direct NIO buffer in the native byte order
 */
record HostSpan(Object memory, boolean isDirect, long from, long count) {
  static <A> HostSpan ofArray(CLType<A> type, A array, int from, int count) {
    CLBuffer.checkRange(from, count, type.lengthOf(requireNonNull(array, "array")), "an array");
    return new HostSpan(array, false, from, count);
  }

  /** Returns null if NIO has to convert the elements. */
  static @Nullable HostSpan ofNio(NioView view, CLType<?> type) {
    Buffer slice = view.slice();
    if (view.length() == 0) {
      return new HostSpan(type.newArray(0), false, 0, 0);
    } else if (view.isDirectInNativeOrder()) {
      // A buffer over a closed memory segment throws here, instead of crashing in native code.
      view.get().move(0, type.newArray(1), 1);
      return new HostSpan(slice, true, 0, view.length());
    }
    return slice.hasArray()
        ? new HostSpan(slice.array(), false, slice.arrayOffset(), view.length())
        : null;
  }
}
