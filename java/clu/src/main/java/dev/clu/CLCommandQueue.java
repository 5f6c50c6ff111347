package dev.clu;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Work for one device, which runs in the order that it was queued unless the queue is {@linkplain
 * Option#OUT_OF_ORDER out of order}.
 *
 * <p>The {@code Async} methods, markers and barriers check their arguments at once, with the
 * exceptions of their blocking forms. They start after the events in {@code after}, and return an
 * event for the caller to close. An array or NIO buffer is read or filled when its command runs, so
 * leave it alone until the event is done.
 *
 * <p>Thread-safe. A CLU's default queue is borrowed, and ends with it. Any other is its creator's
 * to close. Use after that is an {@link IllegalStateException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLCommandQueue implements AutoCloseable {
  /** How a queue differs from the default one. */
  public enum Option {
    /** Only events and barriers order its commands. */
    OUT_OF_ORDER,
    /** Its events have times, whatever {@link CLU#PROFILING} says. */
    PROFILING
  }

  final Handle handle;
  private final CLContext context;
  private final CLDevice device;
  private final boolean isBorrowed;

  CLCommandQueue(CLContext context, CLDevice device, boolean isBorrowed, List<Option> options) {
    boolean profiling = CLU.PROFILING || options.contains(Option.PROFILING);
    handle =
        new Handle(
            this,
            create(context.handle.id, device.id, profiling, options.contains(Option.OUT_OF_ORDER)));
    this.context = context;
    this.device = device;
    this.isBorrowed = isBorrowed;
  }

  /** Returns the context that it belongs to. */
  public CLContext getContext() {
    return context;
  }

  /** Returns the device that runs its work. */
  public CLDevice getDevice() {
    return device;
  }

  /**
   * Queues {@code kernel} over {@code range}, and returns without waiting for it unless the device
   * has fallen thousands of launches behind. An empty range does nothing.
   *
   * <p>Setting the arguments and launching is one atomic step, so threads can share a kernel.
   *
   * @param args as for {@link CLU#setKernelArgs}. They stay set; with none, the last set are used.
   * @throws IllegalArgumentException if an argument doesn't suit its parameter, or the range or the
   *     local memory passes a limit
   * @throws IllegalStateException if an argument was never set, or has been closed
   */
  public void launch(CLKernel kernel, CLRange range, @Nullable Object @Nullable ... args) {
    submit(kernel, range, null, Arguments.orOneNull(args));
  }

  /** Does {@link #launch} after the events in {@code after}, and returns an event. */
  public CLEvent launchAsync(
      CLKernel kernel,
      CLRange range,
      List<? extends CLEvent> after,
      @Nullable Object @Nullable ... args) {
    try {
      return new CLEvent(submit(kernel, range, Commands.ids(after), Arguments.orOneNull(args)));
    } finally {
      Reference.reachabilityFence(after);
    }
  }

  /**
   * Queues a copy of the whole buffer to {@code array}, which must be as long.
   *
   * @throws IllegalArgumentException if the lengths differ, or the elements are records
   */
  public <A> CLEvent readAsync(CLBuffer<A> buffer, A array, CLEvent... after) {
    return readAsync(buffer, 0, array, 0, buffer.wholeLength(array), after);
  }

  /** Queues {@link CLBuffer#read(long, Object, int, int)}. */
  public <A> CLEvent readAsync(
      CLBuffer<A> buffer, long offset, A array, int from, int count, CLEvent... after) {
    HostSpan host = HostSpan.ofArray(buffer.getType(), array, from, count);
    return handle.use(this, id -> Commands.transfer(id, true, buffer, offset, host, after));
  }

  /**
   * Queues {@link CLBuffer#read(long, Buffer)}, with a direct buffer in the native order or one
   * over an array.
   *
   * @throws IllegalArgumentException for any other, or one whose {@code Arena} can be closed
   */
  public CLEvent readAsync(CLBuffer<?> buffer, long offset, Buffer target, CLEvent... after) {
    return transferNio(true, buffer, offset, target, after);
  }

  /** Queues {@link CLImage#read(CLRect, Object)}. */
  public CLEvent readAsync(CLImage image, CLRect region, Object pixels, CLEvent... after) {
    return handle.use(this, id -> image.transferAsync(id, true, region, pixels, after));
  }

  /**
   * Queues a copy of the whole buffer from {@code array}, which must be as long.
   *
   * @throws IllegalArgumentException if the lengths differ, or the elements are records
   */
  public <A> CLEvent writeAsync(CLBuffer<A> buffer, A array, CLEvent... after) {
    return writeAsync(buffer, 0, array, 0, buffer.wholeLength(array), after);
  }

  /** Queues {@link CLBuffer#write(long, Object, int, int)}. */
  public <A> CLEvent writeAsync(
      CLBuffer<A> buffer, long offset, A array, int from, int count, CLEvent... after) {
    HostSpan host = HostSpan.ofArray(buffer.getType(), array, from, count);
    return handle.use(this, id -> Commands.transfer(id, false, buffer, offset, host, after));
  }

  /**
   * Queues {@link CLBuffer#write(long, Buffer)}, with a direct buffer in the native order or one
   * over an array.
   *
   * @throws IllegalArgumentException for any other, or one whose {@code Arena} can be closed
   */
  public CLEvent writeAsync(CLBuffer<?> buffer, long offset, Buffer source, CLEvent... after) {
    return transferNio(false, buffer, offset, source, after);
  }

  /** Queues {@link CLImage#write(CLRect, Object)}. */
  public CLEvent writeAsync(CLImage image, CLRect region, Object pixels, CLEvent... after) {
    return handle.use(this, id -> image.transferAsync(id, false, region, pixels, after));
  }

  /** Queues {@link CLBuffer#fill} for {@code count} elements from {@code offset}. */
  public <A> CLEvent fillAsync(
      CLBuffer<A> buffer, long offset, long count, A pattern, CLEvent... after) {
    return handle.use(this, id -> Commands.fill(id, buffer, offset, count, pattern, after));
  }

  /** Queues {@link CLBuffer#copyTo(long, CLBuffer, long, long)}. */
  public <A> CLEvent copyAsync(
      CLBuffer<A> source,
      long offset,
      CLBuffer<A> target,
      long targetOffset,
      long count,
      CLEvent... after) {
    return handle.use(
        this, id -> Commands.copy(id, source, offset, target, targetOffset, count, after));
  }

  /** Queues {@link CLBuffer#copyTo(CLRect, CLBuffer, CLRect)}. */
  public <A> CLEvent copyAsync(
      CLBuffer<A> source, CLRect from, CLBuffer<A> target, CLRect to, CLEvent... after) {
    return handle.use(this, id -> Commands.copyRect(id, source, from, target, to, after));
  }

  /** Returns an event that completes after those given, or with none after all earlier commands. */
  public CLEvent marker(CLEvent... after) {
    return handle.use(this, id -> Commands.marker(id, false, after));
  }

  /** Does {@link #marker}, and also holds back all later commands until then. */
  public CLEvent barrier(CLEvent... after) {
    return handle.use(this, id -> Commands.marker(id, true, after));
  }

  /**
   * Returns its {@code cl_command_queue}, for other bindings. Don't release it. Their commands
   * don't wait for those that CLU still holds: asynchronous transfers, and whatever waits for one
   * or for a user event.
   */
  public long getHandle() {
    return handle.raw(this);
  }

  /** Sends the queued work to the device, without waiting for it. */
  public void flush() {
    flush(handle.id);
  }

  private native void flush(long queue);

  /**
   * Waits until the queued work has finished.
   *
   * @throws CLException if a launch with no event was cancelled by a failure before it
   */
  public void finish() {
    finish(handle.id);
  }

  private native void finish(long queue);

  /** Releases the queue once its work has ended; does nothing on a CLU's default queue. */
  @Override
  public void close() {
    if (!isBorrowed) {
      handle.close();
    }
  }

  @Override
  public String toString() {
    return "CLCommandQueue[" + device + "]";
  }

  /** Makes something that takes device memory, given this queue's id. */
  long allocate(LongUnaryOperator create) {
    return handle.use(this, id -> Handle.allocate(() -> create.applyAsLong(id)));
  }

  private CLEvent transferNio(
      boolean isRead, CLBuffer<?> buffer, long offset, Buffer nio, CLEvent... after) {
    HostSpan host = HostSpan.ofNio(NioView.of(nio, buffer.getType(), isRead), buffer.getType());
    if (host == null) {
      throw new IllegalArgumentException(
          "this NIO buffer's elements need converting, which only blocking transfers do; use a"
              + " direct one in the native order");
    } else if (host.isDirect() && Arenas.canFree(nio)) {
      throw new IllegalArgumentException(
          "this NIO buffer's arena could be closed while the device uses it; use a blocking"
              + " transfer, Arena.ofAuto() or createPinnedMemory");
    }
    return handle.use(this, id -> Commands.transfer(id, isRead, buffer, offset, host, after));
  }

  /** Returns an event's id if there is a list of events to wait for. */
  private long submit(
      CLKernel kernel, CLRange range, long @Nullable [] after, @Nullable Object[] values) {
    long[] global = requireNonNull(range, "range").global;
    long[] local = range.local;
    long[] offset = range.offset;
    Arguments arguments = requireNonNull(kernel, "kernel").arguments;
    synchronized (arguments) {
      long changed = values.length > 0 ? arguments.packAll(values) : 0;
      try {
        long event =
            enqueue(
                handle.id,
                kernel.handle.id,
                values.length,
                changed,
                after,
                range.dimensions,
                global[0],
                global[1],
                global[2],
                local[0],
                local[1],
                local[2],
                offset[0],
                offset[1],
                offset[2]);
        arguments.appliedAll(values, changed);
        return event;
      } catch (RuntimeException e) {
        // The arguments may or may not have been set. Setting them again settles which to retain.
        if (values.length > 0) {
          kernel.setArgs(values);
        }
        throw e;
      } finally {
        Reference.reachabilityFence(kernel);
      }
    }
  }

  private static native long create(
      long context, int device, boolean profiling, boolean outOfOrder);

  private native long enqueue(
      long queue,
      long kernel,
      int count,
      long changed,
      long @Nullable [] after,
      int dimensions,
      long gx,
      long gy,
      long gz,
      long lx,
      long ly,
      long lz,
      long ox,
      long oy,
      long oz);
}
