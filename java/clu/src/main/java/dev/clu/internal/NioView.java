package dev.clu.internal;

import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * The remaining elements of an NIO buffer, behind one face: NIO's typed buffers share no supertype
 * with bulk methods.
 */
public record NioView(Buffer slice, Class<?> arrayClass, ByteOrder order, Bulk get, Bulk put) {
  private static final int PART_LENGTH = 1 << 20;

  /** Moves {@code count} elements between index {@code at} and the start of {@code array}. */
  public interface Bulk {
    void move(int at, Object array, int count);
  }

  /**
   * Returns a view of {@code buffer}, which must hold what a device buffer of {@code type} does.
   *
   * @param arrayClass the array that holds elements of that type
   */
  public static NioView of(Buffer buffer, Class<?> arrayClass, Object type, boolean isRead) {
    NioView view = of(buffer, isRead);
    if (view.arrayClass != arrayClass) {
      String given = view.arrayClass.getComponentType().getName();
      throw new IllegalArgumentException(
          "the buffer holds "
              + type
              + " elements, but the NIO buffer holds "
              + given
              + "; "
              + advice(buffer, arrayClass));
    }
    return view;
  }

  /** Returns a view of {@code buffer}, which must be writable if it is to be read into. */
  public static NioView of(Buffer buffer, boolean isRead) {
    if (buffer.isReadOnly() && isRead) {
      throw new IllegalArgumentException("can't read into a read-only NIO buffer");
    }
    return ofSlice(buffer.slice());
  }

  /** Returns {@code FloatBuffer} for {@code float[]}, and so on. */
  public static String nameOf(Class<?> arrayClass) {
    String element = arrayClass.getComponentType().getSimpleName();
    return Character.toUpperCase(element.charAt(0)) + element.substring(1) + "Buffer";
  }

  private static String advice(Buffer given, Class<?> arrayClass) {
    if (!arrayClass.getComponentType().isPrimitive()) {
      return "pass an array of records, or move bytes with buffer.as(CLType.BYTE)";
    }
    String wanted = nameOf(arrayClass);
    return given instanceof ByteBuffer
        ? "pass its as" + wanted + "() view, or move bytes with buffer.as(CLType.BYTE)"
        : "pass " + (arrayClass == int[].class ? "an " : "a ") + wanted;
  }

  private static NioView ofSlice(Buffer slice) {
    if (slice instanceof FloatBuffer b) {
      return new NioView(
          b,
          float[].class,
          b.order(),
          (at, a, n) -> b.get(at, (float[]) a, 0, n),
          (at, a, n) -> b.put(at, (float[]) a, 0, n));
    } else if (slice instanceof IntBuffer b) {
      return new NioView(
          b,
          int[].class,
          b.order(),
          (at, a, n) -> b.get(at, (int[]) a, 0, n),
          (at, a, n) -> b.put(at, (int[]) a, 0, n));
    } else if (slice instanceof DoubleBuffer b) {
      return new NioView(
          b,
          double[].class,
          b.order(),
          (at, a, n) -> b.get(at, (double[]) a, 0, n),
          (at, a, n) -> b.put(at, (double[]) a, 0, n));
    } else if (slice instanceof LongBuffer b) {
      return new NioView(
          b,
          long[].class,
          b.order(),
          (at, a, n) -> b.get(at, (long[]) a, 0, n),
          (at, a, n) -> b.put(at, (long[]) a, 0, n));
    } else if (slice instanceof ShortBuffer b) {
      return new NioView(
          b,
          short[].class,
          b.order(),
          (at, a, n) -> b.get(at, (short[]) a, 0, n),
          (at, a, n) -> b.put(at, (short[]) a, 0, n));
    } else if (slice instanceof CharBuffer b) {
      return new NioView(
          b,
          char[].class,
          b.order(),
          (at, a, n) -> b.get(at, (char[]) a, 0, n),
          (at, a, n) -> b.put(at, (char[]) a, 0, n));
    }
    ByteBuffer b = (ByteBuffer) slice;
    return new NioView(
        b,
        byte[].class,
        ByteOrder.nativeOrder(),
        (at, a, n) -> b.get(at, (byte[]) a, 0, n),
        (at, a, n) -> b.put(at, (byte[]) a, 0, n));
  }

  /** Returns how many elements it has. */
  public int length() {
    return slice.capacity();
  }

  Object newArray(int length) {
    return Array.newInstance(arrayClass.getComponentType(), length);
  }

  boolean isDirectInNativeOrder() {
    return slice.isDirect() && order.equals(ByteOrder.nativeOrder());
  }

  /**
   * Has {@code device} fill or drain arrays that NIO converts, for memory it can't use directly.
   */
  public void throughArrays(boolean isRead, Bulk device) {
    throughArrays(isRead, PART_LENGTH, device);
  }

  /** Does the same with arrays of at most {@code partLength} elements. */
  public void throughArrays(boolean isRead, int partLength, Bulk device) {
    Object part = newArray(Math.min(length(), partLength));
    int at = 0;
    do {
      int count = Math.min(length() - at, partLength);
      (isRead ? device : get).move(at, part, count);
      (isRead ? put : device).move(at, part, count);
      at += count;
    } while (at < length());
  }
}
