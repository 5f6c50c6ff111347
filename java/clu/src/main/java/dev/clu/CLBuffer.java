package dev.clu;

import static java.util.Objects.requireNonNull;

import java.nio.Buffer;
import java.util.function.LongUnaryOperator;

/**
 * An array in a device's memory. Offsets and lengths count elements.
 *
 * <p>Reads and writes block, and come after all work already queued on the buffer, on any queue.
 * They keep working after the buffer's {@link CLU} is shut down.
 *
 * @param <A> the Java array that holds its elements
 */
public final class CLBuffer<A> implements AutoCloseable {
  /** The longest array that every JVM can allocate. */
  private static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  final Handle handle;
  private final CLType<A> type;
  private final long length;

  /** The queue that carries its transfers, kept from the garbage collector. */
  final CLCommandQueue home;

  private CLBuffer(CLCommandQueue home, CLType<A> type, long length, LongUnaryOperator create) {
    handle = new Handle(this, Handle.allocate(() -> create.applyAsLong(home.handle.id)));
    this.home = home;
    this.type = type;
    this.length = length;
  }

  static <A> CLBuffer<A> zeroed(CLCommandQueue home, CLType<A> type, long length) {
    long size = type.bytesIn(length);
    return new CLBuffer<>(home, type, length, queue -> zeroed(queue, size));
  }

  private static native long zeroed(long queue, long size);

  static <A> CLBuffer<A> copyOf(CLCommandQueue home, CLType<A> type, A array) {
    int length = type.lengthOf(requireNonNull(array, "array"));
    long size = type.bytesIn(length);
    return new CLBuffer<>(home, type, length, queue -> copyOf(queue, array, type.getSize(), size));
  }

  private static native long copyOf(long queue, Object array, int width, long size);

  /** Returns how many elements it holds. */
  public long getLength() {
    return length;
  }

  /** Returns the type of its elements. */
  public CLType<A> getType() {
    return type;
  }

  /**
   * Returns its elements in a new array.
   *
   * @throws IllegalStateException if it is longer than an array can be
   */
  public A read() {
    if (length > MAX_ARRAY_LENGTH) {
      throw new IllegalStateException(this + " is longer than an array can be; read it in parts");
    }
    A array = type.newArray((int) length);
    read(array);
    return array;
  }

  /**
   * Copies all of its elements to {@code array}.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public void read(A array) {
    read(0, array, 0, wholeLength(array));
  }

  /** Copies {@code count} elements from {@code offset} to {@code array} at {@code from}. */
  public void read(long offset, A array, int from, int count) {
    transferArray(true, offset, array, from, count);
  }

  /** Does {@link #read(long, Buffer)} from the first element. */
  public void read(Buffer target) {
    read(0, target);
  }

  /**
   * Fills the {@code remaining()} elements of {@code target} from {@code offset}, in the target's
   * byte order. Its position doesn't change.
   *
   * @throws IllegalArgumentException if it is read-only or of another element type
   */
  public void read(long offset, Buffer target) {
    if (requireNonNull(target, "target").isReadOnly()) {
      throw new IllegalArgumentException("can't read into a read-only NIO buffer");
    }
    transferNio(true, offset, target);
  }

  /**
   * Replaces all of its elements with those of {@code array}.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public void write(A array) {
    write(0, array, 0, wholeLength(array));
  }

  /** Copies {@code count} elements of {@code array} at {@code from} to {@code offset}. */
  public void write(long offset, A array, int from, int count) {
    transferArray(false, offset, array, from, count);
  }

  /** Does {@link #write(long, Buffer)} at the first element. */
  public void write(Buffer source) {
    write(0, source);
  }

  /**
   * Copies the {@code remaining()} elements of {@code source} to {@code offset}, honouring the
   * source's byte order. Its position doesn't change.
   *
   * @throws IllegalArgumentException if it is of another element type
   */
  public void write(long offset, Buffer source) {
    transferNio(false, offset, requireNonNull(source, "source"));
  }

  /** Frees it once the work queued on it has ended. A kernel that has it set can't be launched. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "CLBuffer of " + length + " " + type;
  }

  private int wholeLength(A array) {
    int count = type.lengthOf(requireNonNull(array, "array"));
    if (count != length) {
      throw new IllegalArgumentException(
          "the array has %s elements and the buffer %s; to move a part, give an offset and a count"
              .formatted(count, length));
    }
    return count;
  }

  private void transferArray(boolean isRead, long offset, A array, int from, int count) {
    checkRange(from, count, type.lengthOf(requireNonNull(array, "array")), "an array");
    checkRange(offset, count, length, "a buffer");
    transfer(isRead, offset, array, false, from, count);
  }

  private void transferNio(boolean isRead, long offset, Buffer buffer) {
    NioView view = NioView.of(buffer, type);
    int count = view.length();
    checkRange(offset, count, length, "a buffer");
    if (count > 0 && view.isDirectInNativeOrder()) {
      transfer(isRead, offset, view.slice(), true, 0, count);
    } else if (view.slice().hasArray()) {
      transfer(isRead, offset, view.slice().array(), false, view.slice().arrayOffset(), count);
    } else {
      view.throughArrays(
          isRead, type, (at, part, size) -> transfer(isRead, offset + at, part, false, 0, size));
    }
  }

  private void transfer(
      boolean isRead, long offset, Object host, boolean isDirect, long from, long count) {
    int width = type.getSize();
    transfer(handle.id, isRead, offset * width, host, isDirect, width, from * width, count * width);
  }

  private native void transfer(
      long buffer,
      boolean isRead,
      long offset,
      Object host,
      boolean isDirect,
      int width,
      long from,
      long size);

  static void checkRange(long offset, long count, long length, String what) {
    if (offset < 0 || count < 0 || count > length - offset) {
      throw new IndexOutOfBoundsException(
          count + " elements at offset " + offset + " don't fit in " + what + " of " + length);
    }
  }
}
