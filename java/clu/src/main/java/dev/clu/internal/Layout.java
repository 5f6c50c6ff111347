package dev.clu.internal;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.List;

/** How a Java value lies in a device's memory, by the rules of OpenCL C. */
public interface Layout {
  /** Returns its {@code sizeof}. */
  int size();

  /** Returns the number that its address must be a multiple of. */
  int alignment();

  /** Writes {@code value} at index {@code at}. */
  void write(ByteBuffer bytes, int at, Object value);

  /** Returns the value at index {@code at}. */
  Object read(ByteBuffer bytes, int at);

  /** Returns the layout of an array's elements, and otherwise this one. */
  default Layout element() {
    return this;
  }

  /** A record. */
  interface Struct extends Layout {
    /** The message for a null in place of a record. */
    String IF_NULL = "the records to write include a null";

    /** Returns the record's canonical constructor, made accessible. */
    Constructor<?> constructor();

    /** Returns the record's class. */
    default Class<?> type() {
      return constructor().getDeclaringClass();
    }

    /** Returns the record's components, in order. */
    List<Field> fields();
  }

  /** A record's component, which lies {@code offset} bytes into the struct. */
  record Field(String name, Method accessor, Layout layout, int offset) {
    /** Returns its name without the record's. */
    public String componentName() {
      return accessor.getName();
    }

    Class<?> type() {
      return accessor.getReturnType();
    }
  }

  /** A primitive number. */
  record Scalar(Class<?> type, int size) implements Layout {
    @Override
    public int alignment() {
      return size;
    }

    @Override
    public void write(ByteBuffer bytes, int at, Object value) {
      Number number = (Number) value;
      if (type == float.class) {
        bytes.putFloat(at, number.floatValue());
      } else if (type == double.class) {
        bytes.putDouble(at, number.doubleValue());
      } else if (type == long.class) {
        bytes.putLong(at, number.longValue());
      } else if (type == int.class) {
        bytes.putInt(at, number.intValue());
      } else if (type == short.class) {
        bytes.putShort(at, number.shortValue());
      } else {
        bytes.put(at, number.byteValue());
      }
    }

    @Override
    public Object read(ByteBuffer bytes, int at) {
      if (type == float.class) {
        return bytes.getFloat(at);
      } else if (type == double.class) {
        return bytes.getDouble(at);
      } else if (type == long.class) {
        return bytes.getLong(at);
      } else if (type == int.class) {
        return bytes.getInt(at);
      } else if (type == short.class) {
        return bytes.getShort(at);
      }
      return bytes.get(at);
    }
  }

  /**
   * A Java array that holds {@code count} vectors of {@code lanes} elements. A plain C array has
   * one lane. A vector of three is as large and as aligned as one of four.
   */
  record Sequence(String name, Class<?> type, Layout element, int lanes, int count)
      implements Layout {
    /** Below this many numbers, a loop costs less than setting up a bulk copy. */
    private static final int MIN_BULK_LENGTH = 32;

    int length() {
      return lanes * count;
    }

    /** Returns whether it is a long run of numbers with no padding between them. */
    boolean isCopiedInBulk() {
      return type.isPrimitive() && lanes != 3 && length() >= MIN_BULK_LENGTH;
    }

    void checkLength(int length) {
      if (length != length()) {
        throw new IllegalArgumentException(
            name + " must have " + length() + " elements, but has " + length);
      }
    }

    private int stride() {
      return element.size() * (lanes == 3 ? 4 : lanes);
    }

    int offsetOf(int index) {
      return index / lanes * stride() + index % lanes * element.size();
    }

    @Override
    public int size() {
      return Math.multiplyExact(stride(), count);
    }

    @Override
    public int alignment() {
      return lanes == 1 ? element.alignment() : stride();
    }

    @Override
    public void write(ByteBuffer bytes, int at, Object value) {
      checkLength(Array.getLength(value));
      if (isCopiedInBulk()) {
        PrimitiveArrays.put(bytes.slice(at, size()).order(bytes.order()), value);
        return;
      }
      for (int i = 0; i < length(); i++) {
        element.write(bytes, at + offsetOf(i), Array.get(value, i));
      }
    }

    @Override
    public Object read(ByteBuffer bytes, int at) {
      Object array = Array.newInstance(type, length());
      if (isCopiedInBulk()) {
        PrimitiveArrays.get(bytes.slice(at, size()).order(bytes.order()), array);
        return array;
      }
      for (int i = 0; i < length(); i++) {
        Array.set(array, i, element.read(bytes, at + offsetOf(i)));
      }
      return array;
    }
  }
}
