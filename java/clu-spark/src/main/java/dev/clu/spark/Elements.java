package dev.clu.spark;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLList;
import java.lang.reflect.Array;
import java.util.Map;

/** Moves numbers or records of one class between Spark's objects and the arrays that CLU takes. */
final class Elements<T> {
  private static final Map<Class<?>, CLType<?>> NUMBERS =
      Map.of(
          Byte.class, CLType.BYTE,
          Short.class, CLType.SHORT,
          Integer.class, CLType.INT,
          Long.class, CLType.LONG,
          Float.class, CLType.FLOAT,
          Double.class, CLType.DOUBLE);

  final CLType<?> type;

  private final Class<T> boxed;

  Elements(Class<T> boxed) {
    this.boxed = boxed;
    type = typeOf(boxed);
  }

  /** Refuses a class that no device can hold. */
  static CLType<?> typeOf(Class<?> boxed) {
    CLType<?> found =
        boxed.isRecord() ? CLType.of(boxed.asSubclass(Record.class)) : NUMBERS.get(boxed);
    if (found == null) {
      throw new IllegalArgumentException(
          "an element must be a Byte, Short, Integer, Long, Float or Double, or a record of"
              + " numbers, but is "
              + boxed.getName());
    }
    return found;
  }

  Object newArray(int length) {
    return Array.newInstance(type.getArrayClass().getComponentType(), length);
  }

  /** Returns a copy of so many of an array's elements, or with room for that many. */
  Object resized(Object array, int length) {
    Object other = newArray(length);
    System.arraycopy(array, 0, other, 0, Math.min(length, Array.getLength(array)));
    return other;
  }

  /** Reflection would take longer than all else that is done to an element. */
  void set(Object array, int index, T element) {
    if (array instanceof float[] floats) {
      floats[index] = (Float) element;
    } else if (array instanceof double[] doubles) {
      doubles[index] = (Double) element;
    } else if (array instanceof int[] ints) {
      ints[index] = (Integer) element;
    } else if (array instanceof long[] longs) {
      longs[index] = (Long) element;
    } else if (array instanceof Object[] records) {
      records[index] = element;
    } else {
      Array.set(array, index, element);
    }
  }

  T get(Object array, int index) {
    if (array instanceof float[] floats) {
      return boxed.cast(floats[index]);
    } else if (array instanceof double[] doubles) {
      return boxed.cast(doubles[index]);
    } else if (array instanceof int[] ints) {
      return boxed.cast(ints[index]);
    } else if (array instanceof long[] longs) {
      return boxed.cast(longs[index]);
    }
    return boxed.cast(array instanceof Object[] records ? records[index] : Array.get(array, index));
  }

  @SuppressWarnings("unchecked") // The array is of this class's elements.
  CLList<T> upload(CLU clu, Object array) {
    CLList<?> list;
    if (array instanceof float[] floats) {
      list = CLList.of(clu, floats);
    } else if (array instanceof double[] doubles) {
      list = CLList.of(clu, doubles);
    } else if (array instanceof int[] ints) {
      list = CLList.of(clu, ints);
    } else if (array instanceof long[] longs) {
      list = CLList.of(clu, longs);
    } else if (array instanceof short[] shorts) {
      list = CLList.of(clu, shorts);
    } else if (array instanceof byte[] bytes) {
      list = CLList.of(clu, bytes);
    } else {
      list = CLList.of(clu, (Record[]) array);
    }
    return (CLList<T>) list;
  }
}
