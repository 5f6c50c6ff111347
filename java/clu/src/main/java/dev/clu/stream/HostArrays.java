package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLType;
import java.lang.reflect.Array;

/** The Java arrays that elements are copied from and to. */
final class HostArrays {
  /** The longest array that every JVM can allocate. */
  private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

  private HostArrays() {}

  static <A> A create(CLType<A> type, long length) {
    requireFit(length);
    Class<A> arrayClass = type.getArrayClass();
    return arrayClass.cast(Array.newInstance(arrayClass.getComponentType(), (int) length));
  }

  static void requireFit(long length) {
    if (length > MAX_LENGTH) {
      throw new IllegalStateException(length + " elements don't fit an array; use toList()");
    }
  }

  /** Returns a captured array, or its bits in an array that a buffer takes. */
  static Object transferable(Object array) {
    if (array instanceof boolean[] truths) {
      byte[] bytes = new byte[truths.length];
      for (int i = 0; i < bytes.length; i++) {
        bytes[i] = (byte) (truths[i] ? 1 : 0);
      }
      return bytes;
    }
    return array;
  }

  /** Returns the type of the buffers that take a {@link #transferable} array. */
  static CLType<?> typeOf(Object array) {
    Class<?> element = array.getClass().getComponentType();
    if (element == char.class) {
      return CLType.CHAR;
    }
    Primitive primitive = Primitive.of(element);
    return primitive == null
        ? CLType.of(element.asSubclass(Record.class))
        : requireNonNull(primitive.type);
  }
}
