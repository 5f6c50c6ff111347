package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Arenas;
import dev.clu.internal.Handle;
import dev.clu.internal.HostSpan;
import dev.clu.internal.Waits;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * An array in a device's memory. Offsets and lengths count elements.
 *
 * <p>Reads and writes block, and come after all work already queued on the buffer, on any queue.
 * They keep working after the buffer's {@link CLU} is shut down.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 *
 * @param <A> the Java array that holds its elements
 */
public final class CLBuffer<A> implements AutoCloseable {
  /** The longest array that every JVM can allocate. */
  static final int MAX_ARRAY_LENGTH = Integer.MAX_VALUE - 8;

  final Handle handle;
  private final CLU clu;
  private final CLType<A> type;
  private final long length;

  CLBuffer(CLU clu, Handle handle, CLType<A> type, long length) {
    this.clu = clu;
    this.handle = handle;
    this.type = type;
    this.length = length;
  }

  static <A> CLBuffer<A> zeroed(CLCommandQueue home, CLType<A> type, long length, CLAccess access) {
    long size = type.bytesIn(length);
    long id = Allocations.withRoom(() -> createZeroed(home.handle, size, access));
    return new CLBuffer<>(home.getContext().owner, new Handle(id, CLBuffer.class), type, length);
  }

  static <A> CLBuffer<A> copyOf(CLCommandQueue home, CLType<A> type, A array) {
    int length = type.lengthOf(requireNonNull(array, "array"));
    long size = type.bytesIn(length);
    long id = Allocations.withRoom(() -> createCopy(home.handle, array, type.getSize(), size));
    return new CLBuffer<>(home.getContext().owner, new Handle(id, CLBuffer.class), type, length);
  }

  @SuppressWarnings("unchecked") // The components of an R[] are of class R.
  static <R extends Record> CLBuffer<R[]> copyOfRecords(CLCommandQueue home, R[] records) {
    CLType<R[]> type = CLType.of((Class<R>) records.getClass().getComponentType());
    CLBuffer<R[]> buffer = zeroed(home, type, records.length, CLAccess.READ_WRITE);
    try {
      buffer.write(records);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  static <A> CLBuffer<A> wrap(CLCommandQueue home, long clMem, CLType<A> type) {
    Handle handle = new Handle(retain(home.handle, clMem), CLBuffer.class);
    try (CLBuffer<byte[]> bytes =
        new CLBuffer<>(home.getContext().owner, handle, CLType.BYTE, sizeOf(handle))) {
      return bytes.as(type);
    }
  }

  static <A> CLBuffer<A> over(CLCommandQueue home, ByteBuffer bytes, CLType<A> type) {
    if (!bytes.isDirect() || bytes.isReadOnly()) {
      throw new IllegalArgumentException(
          "a buffer can lie only in direct memory that isn't read-only; createMem copies an array");
    } else if (Arenas.canFree(bytes)) {
      throw new IllegalArgumentException(
          "this memory's arena could be closed while the device uses it; use Arena.ofAuto()");
    }
    HostSpan.Kind kind = HostSpan.Kind.DIRECT;
    return over(home, new HostSpan(bytes.slice(), kind, 1, 0, bytes.remaining()), type);
  }

  static <A> CLBuffer<A> over(CLCommandQueue home, HostSpan host, CLType<A> type) {
    long length = type.countIn(host.size());
    int kind = host.kindCode();
    long id =
        Allocations.withRoom(
            () -> createOverHost(home.handle, host.memory(), kind, host.from(), host.size()));
    return new CLBuffer<>(home.getContext().owner, new Handle(id, CLBuffer.class), type, length);
  }

  /** Returns the CLU that made it, which may have been shut down since. */
  public CLU getCLU() {
    return clu;
  }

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

  /**
   * Copies {@code count} elements from {@code offset} to {@code array} at {@code from}.
   *
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer and the array
   */
  public void read(long offset, A array, int from, int count) {
    Transfers.array(true, this, offset, array, from, count);
  }

  /**
   * Copies a rectangle or a box of its numbers to one of the same size in {@code array}.
   *
   * @throws IndexOutOfBoundsException if either is not inside its buffer or array
   * @throws IllegalArgumentException if they differ in size, or the elements are records
   */
  public void read(CLRect from, A array, CLRect to) {
    new RectTransfer<>(true, this, from, array, to).run();
  }

  /** Fills {@code target} from the first element, by the rules of {@link #read(long, Buffer)}. */
  public void read(Buffer target) {
    read(0, target);
  }

  /**
   * Fills the {@code remaining()} elements of {@code target} from {@code offset}, in the target's
   * byte order. Its position doesn't change.
   *
   * @throws IllegalArgumentException if it is read-only or of another element type
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer
   */
  public void read(long offset, Buffer target) {
    Transfers.nio(true, this, offset, requireNonNull(target, "target"));
  }

  /**
   * Replaces all of its elements with those of {@code array}.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public void write(A array) {
    write(0, array, 0, wholeLength(array));
  }

  /**
   * Copies {@code count} elements of {@code array} at {@code from} to {@code offset}.
   *
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer and the array
   */
  public void write(long offset, A array, int from, int count) {
    Transfers.array(false, this, offset, array, from, count);
  }

  /** Copies a rectangle the other way, by the rules of {@link #read(CLRect, Object, CLRect)}. */
  public void write(CLRect to, A array, CLRect from) {
    new RectTransfer<>(false, this, to, array, from).run();
  }

  /** Copies {@code source} to the first elements, by the rules of {@link #write(long, Buffer)}. */
  public void write(Buffer source) {
    write(0, source);
  }

  /**
   * Copies the {@code remaining()} elements of {@code source} to {@code offset}, honouring the
   * source's byte order. Its position doesn't change.
   *
   * @throws IllegalArgumentException if it is of another element type
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer
   */
  public void write(long offset, Buffer source) {
    Transfers.nio(false, this, offset, requireNonNull(source, "source"));
  }

  /**
   * Repeats {@code pattern} over the whole buffer, and waits.
   *
   * @throws IllegalArgumentException unless its size is a power of two up to 128 bytes that divides
   *     the buffer's
   */
  public void fill(A pattern) {
    runAndWait(queue -> Commands.fill(queue, this, 0, length, pattern));
  }

  /**
   * Copies {@code count} elements from {@code offset} to {@code target} on the device, and waits.
   *
   * @throws IndexOutOfBoundsException if the elements are not all inside both buffers
   * @throws IllegalArgumentException if the ranges overlap, or the target is of another type or
   *     context
   */
  public void copyTo(long offset, CLBuffer<A> target, long targetOffset, long count) {
    target.awaitQueuedWork();
    runAndWait(queue -> Commands.copy(queue, this, offset, target, targetOffset, count));
  }

  /**
   * Copies a rectangle or a box to one of the same size in {@code target}, and waits.
   *
   * @throws IndexOutOfBoundsException if either is not inside its buffer
   * @throws IllegalArgumentException if they overlap or differ in size, or the target is of another
   *     type or context
   */
  public void copyTo(CLRect from, CLBuffer<A> target, CLRect to) {
    target.awaitQueuedWork();
    runAndWait(queue -> Commands.copyRect(queue, this, from, target, to));
  }

  /**
   * Returns a buffer over {@code count} of these elements. Both must be closed, in any order.
   *
   * @throws IllegalArgumentException if the device can't align the start; the message has the rule
   * @throws UnsupportedOperationException on NVIDIA, if it overlaps a different slice that was ever
   *     made of this memory
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer
   */
  public CLBuffer<A> slice(long offset, long count) {
    long id = createSlice(handle, firstByte(offset, count), type.bytesIn(count));
    return new CLBuffer<>(clu, new Handle(id, CLBuffer.class), type, count);
  }

  /**
   * Returns a buffer over the same bytes, as elements of {@code other}. Both must be closed.
   *
   * @throws IllegalArgumentException if they aren't a whole number of those
   */
  public <B> CLBuffer<B> as(CLType<B> other) {
    long size = type.bytesIn(length);
    long count = other.countIn(size);
    return new CLBuffer<>(
        clu, new Handle(createSlice(handle, 0, size), CLBuffer.class), other, count);
  }

  /**
   * Returns an {@code image1d_buffer_t} over the same bytes. Both must be closed, in any order.
   *
   * @throws IllegalArgumentException if they aren't a whole number of pixels, or are too many
   * @throws UnsupportedOperationException if the device has no such images, or not this format
   */
  public CLImage asImage(CLImageFormat format) {
    return CLImage.over(this, requireNonNull(format, "format"));
  }

  /**
   * Maps {@code count} elements into the host's memory, after all work queued on the buffer. Until
   * the mapping is closed, the buffer and its slices refuse other work.
   *
   * @throws IllegalArgumentException if that is 2 GiB or more, which a {@code ByteBuffer} can't be;
   *     {@link CLSegments#map} has no such limit
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer
   * @throws IllegalStateException if it is already mapped
   */
  public CLMapping map(long offset, long count, CLAccess access) {
    return new CLMapping(this, offset, count, access);
  }

  /** Returns its {@code cl_mem}, for other bindings. Don't release it. An empty buffer has 0. */
  public long getHandle() {
    return handle.driverAddress();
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

  /** Returns where {@code count} elements at {@code offset} start, after checking that they fit. */
  long firstByte(long offset, long count) {
    HostSpan.checkRange(offset, count, length, "a buffer");
    return offset * type.getSize();
  }

  int wholeLength(A array) {
    int count = type.lengthOf(requireNonNull(array, "array"));
    if (count != length) {
      throw new IllegalArgumentException(
          "the array has %s elements and the buffer %s; to move a part, give an offset and a count"
              .formatted(count, length));
    }
    return count;
  }

  /** Runs a command after all work on this buffer, on the queue that carries its blocking ones. */
  private void runAndWait(Function<Handle, CLEvent> command) {
    awaitQueuedWork();
    Handle queue = new Handle(homeQueue(handle), CLCommandQueue.class);
    try (CLEvent event = command.apply(queue)) {
      event.await();
    } finally {
      queue.close();
    }
  }

  private void awaitQueuedWork() {
    Waits.call(() -> waitForQueuedWork(handle), this::endOfHomeQueue);
  }

  CompletableFuture<Void> endOfHomeQueue() {
    Handle queue = new Handle(homeQueue(handle), CLCommandQueue.class);
    try {
      return Commands.endOf(queue);
    } finally {
      queue.close();
    }
  }

  private static native long createZeroed(Handle queue, long size, CLAccess access);

  private static native long createCopy(Handle queue, Object array, int width, long size);

  private static native long createOverHost(
      Handle queue, Object host, int kind, long from, long size);

  private static native long retain(Handle queue, long clMem);

  private static native long sizeOf(Handle buffer);

  private static native long createSlice(Handle buffer, long offset, long size);

  private static native void waitForQueuedWork(Handle buffer);

  private static native long homeQueue(Handle buffer);
}
