package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import dev.clu.CLU;
import java.lang.reflect.Array;
import java.util.Objects;

/**
 * Numbers or records in a device's memory, of a fixed length that may pass 2<sup>31</sup>.
 *
 * <p>A lambda on the device may capture a list, and call {@link #get}, {@link #set} and {@link
 * #size}. On the host, those and its streams are ordered with the CLU's default queue.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 *
 * @param <T> {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float}, {@code
 *     Double}, or a record that {@link CLType#of} takes
 */
public final class CLList<T> implements AutoCloseable {
  /** The box or the record. */
  final Class<?> elementClass;

  private final CLBuffer<?> buffer;
  private final boolean isView;
  private volatile boolean isClosed;

  CLList(CLBuffer<?> buffer, boolean isView) {
    this.buffer = requireNonNull(buffer, "buffer");
    this.isView = isView;
    Class<?> component = buffer.getType().getArrayClass().getComponentType();
    Primitive primitive = Primitive.of(component);
    if (primitive != null && !buffer.getType().equals(primitive.type)) {
      throw new IllegalArgumentException("a list can't be a view of a " + buffer);
    }
    elementClass = primitive == null ? component : primitive.box;
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Byte> of(CLU clu, byte[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Short> of(CLU clu, short[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Integer> of(CLU clu, int[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Long> of(CLU clu, long[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Float> of(CLU clu, float[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /** Returns a new list with a copy of {@code array}. */
  public static CLList<Double> of(CLU clu, double[] array) {
    return new CLList<>(clu.createMem(array), false);
  }

  /**
   * Returns a new list with a copy of {@code records}.
   *
   * @throws IllegalArgumentException if a component has no form in OpenCL C
   */
  public static <R extends Record> CLList<R> of(CLU clu, R[] records) {
    return new CLList<>(clu.createMem(records), false);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static CLList<Byte> ofBytes(CLBuffer<byte[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static CLList<Short> ofShorts(CLBuffer<short[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static CLList<Integer> ofInts(CLBuffer<int[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static CLList<Long> ofLongs(CLBuffer<long[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /**
   * Returns a view of {@code buffer}, with no copy. It lasts as long as the buffer, and closing it
   * leaves the buffer open.
   */
  public static CLList<Float> ofFloats(CLBuffer<float[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static CLList<Double> ofDoubles(CLBuffer<double[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a view of {@code buffer}, by the rules of {@link #ofFloats}. */
  public static <R extends Record> CLList<R> ofRecords(CLBuffer<R[]> buffer) {
    return new CLList<>(buffer, true);
  }

  /** Returns a stream of its elements, which reads them when it is run. */
  public CLStream<T> stream() {
    return new CLStream<>(Pipeline.from(open().getCLU(), Step.Kind.LIST, this, size()));
  }

  /** Returns how many elements it holds. */
  public long size() {
    return buffer.getLength();
  }

  /**
   * Returns one element. On the host, each call waits for the device.
   *
   * @throws IndexOutOfBoundsException if there is no such element
   */
  @SuppressWarnings("unchecked") // The array's elements are of T, or are boxed to it.
  public T get(long index) {
    Object one = newArrayOfOne();
    untyped().read(Objects.checkIndex(index, size()), one, 0, 1);
    return (T) Array.get(one, 0);
  }

  /**
   * Replaces one element. On the host, each call waits for the device.
   *
   * @throws IndexOutOfBoundsException if there is no such element
   */
  public void set(long index, T element) {
    Object one = newArrayOfOne();
    Array.set(one, 0, requireNonNull(element, "element"));
    untyped().write(Objects.checkIndex(index, size()), one, 0, 1);
  }

  /**
   * Returns its elements in a new array.
   *
   * @throws IllegalArgumentException if they are not of {@code type}
   * @throws IllegalStateException if it is longer than an array can be
   */
  public <A> A toArray(CLType<A> type) {
    requireType(buffer.getType(), type);
    return type.getArrayClass().cast(open().read());
  }

  /**
   * Returns a buffer over the same memory, for a kernel of the caller's. The memory is freed once
   * both are closed, in any order.
   *
   * @throws IllegalArgumentException if its elements are not of {@code type}
   */
  public <A> CLBuffer<A> buffer(CLType<A> type) {
    requireType(buffer.getType(), type);
    return open().as(type);
  }

  /** Frees its memory once the work queued on it has ended, unless it is a view. */
  @Override
  public void close() {
    isClosed = true;
    if (!isView) {
      buffer.close();
    }
  }

  @Override
  public String toString() {
    return "CLList of " + size() + " " + elementClass.getSimpleName();
  }

  static void requireType(CLType<?> actual, CLType<?> wanted) {
    if (!actual.equals(requireNonNull(wanted, "type"))) {
      throw new IllegalArgumentException("the elements are " + actual + ", not " + wanted);
    }
  }

  /** Returns its buffer, for a stream of {@code clu}. */
  CLBuffer<?> bufferIn(CLU clu) {
    if (buffer.getCLU() != clu) {
      throw new IllegalArgumentException(this + " belongs to another CLU than the stream does");
    }
    return open();
  }

  private CLBuffer<?> open() {
    if (isClosed) {
      throw new IllegalStateException(this + " has been closed");
    }
    return buffer;
  }

  @SuppressWarnings("unchecked") // A buffer checks the class of each array that it is given.
  private CLBuffer<Object> untyped() {
    return (CLBuffer<Object>) open();
  }

  private Object newArrayOfOne() {
    return HostArrays.create(buffer.getType(), 1);
  }
}
