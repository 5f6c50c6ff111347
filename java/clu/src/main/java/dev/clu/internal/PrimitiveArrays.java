package dev.clu.internal;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** Treats the seven kinds of arrays of numbers alike. */
public final class PrimitiveArrays {
  private PrimitiveArrays() {}

  /** Returns the bytes in {@code value} if it is an array of numbers, and otherwise -1. */
  public static long sizeOf(Object value) {
    int width = value.getClass().isArray() ? widthOf(value.getClass().getComponentType()) : 0;
    return width == 0 ? -1 : (long) width * Array.getLength(value);
  }

  /** Returns the bytes in a primitive number type; 0 for any other type. */
  public static int widthOf(Class<?> type) {
    if (type == float.class || type == int.class) {
      return Integer.BYTES;
    } else if (type == double.class || type == long.class) {
      return Long.BYTES;
    } else if (type == short.class || type == char.class) {
      return Short.BYTES;
    }
    return type == byte.class ? Byte.BYTES : 0;
  }

  /** Writes {@code array} at the position of {@code bytes}, in its order. */
  public static void put(ByteBuffer bytes, Object array) {
    if (array instanceof float[] floats) {
      bytes.asFloatBuffer().put(floats);
    } else if (array instanceof int[] ints) {
      bytes.asIntBuffer().put(ints);
    } else if (array instanceof double[] doubles) {
      bytes.asDoubleBuffer().put(doubles);
    } else if (array instanceof long[] longs) {
      bytes.asLongBuffer().put(longs);
    } else if (array instanceof short[] shorts) {
      bytes.asShortBuffer().put(shorts);
    } else if (array instanceof char[] chars) {
      bytes.asCharBuffer().put(chars);
    } else {
      bytes.put((byte[]) array);
    }
  }

  /** Fills {@code array} from the position of {@code bytes}, in its order. */
  public static void get(ByteBuffer bytes, Object array) {
    if (array instanceof float[] floats) {
      bytes.asFloatBuffer().get(floats);
    } else if (array instanceof int[] ints) {
      bytes.asIntBuffer().get(ints);
    } else if (array instanceof double[] doubles) {
      bytes.asDoubleBuffer().get(doubles);
    } else if (array instanceof long[] longs) {
      bytes.asLongBuffer().get(longs);
    } else if (array instanceof short[] shorts) {
      bytes.asShortBuffer().get(shorts);
    } else if (array instanceof char[] chars) {
      bytes.asCharBuffer().get(chars);
    } else {
      bytes.get((byte[]) array);
    }
  }
}
