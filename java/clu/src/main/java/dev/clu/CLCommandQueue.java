package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.HostSpan;
import dev.clu.internal.Log;
import dev.clu.internal.NioView;
import dev.clu.internal.PackedArguments;
import dev.clu.internal.Waits;
import java.nio.Buffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Work for one device, which runs in the order that it was queued unless the queue is {@linkplain
 * Option#OUT_OF_ORDER out of order}.
 *
 * <p>The {@code Async} methods, markers and barriers check their arguments at once, with the
 * exceptions of their blocking forms. They start after the events in {@code after}, and return an
 * event for the caller to close. An array or NIO buffer is read or filled when its command runs, so
 * leave it alone until the event is done. Records are converted then, on a thread of CLU's: their
 * code must not call CLU, and an exception there fails the event.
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

  /** Launches check this often whether the device has fallen too far behind. */
  private static final int LAUNCHES_PER_PACE = 32;

  final Handle handle;
  private final CLContext context;
  private final CLDevice device;
  private final boolean isBorrowed;
  private final AtomicBoolean isClosing = new AtomicBoolean();

  /** Threads that share the queue may lose each other's counts, which only delays a check. */
  private int launches;

  CLCommandQueue(CLContext context, CLDevice device, boolean isBorrowed, List<Option> options) {
    boolean profiling = CLU.PROFILING || options.contains(Option.PROFILING);
    boolean outOfOrder = options.contains(Option.OUT_OF_ORDER);
    handle =
        new Handle(
            create(context.handle, device.handle, profiling, outOfOrder), CLCommandQueue.class);
    this.context = context;
    this.device = device;
    this.isBorrowed = isBorrowed;
    if (isBorrowed) {
      handle.allowLeak();
    }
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
   * has fallen hundreds or thousands of launches behind, or this is checked mode. An empty range
   * does nothing.
   *
   * <p>Setting the arguments and launching is one atomic step, so threads can share a kernel.
   *
   * @param args as for {@link CLU#setKernelArgs}. They stay set; with none, the last set are used.
   * @throws IllegalArgumentException if an argument doesn't suit its parameter, or the range or the
   *     local memory passes a limit
   * @throws IllegalStateException if an argument was never set, or has been closed
   * @throws CLException in checked mode, {@code -Dclu.check=true}, if the kernel made a mistake
   */
  public void launch(CLKernel kernel, CLRange range, @Nullable Object @Nullable ... args) {
    submit(kernel, range, null, Arguments.orOneNull(args));
    countLaunch();
  }

  /** Queues a {@linkplain #launch launch} that waits for {@code after}, and returns its event. */
  public CLEvent launchAsync(
      CLKernel kernel,
      CLRange range,
      List<? extends CLEvent> after,
      @Nullable Object @Nullable ... args) {
    Handle[] awaited = CLEvent.handles(after.toArray(CLEvent[]::new));
    CLEvent event = new CLEvent(submit(kernel, range, awaited, Arguments.orOneNull(args)));
    countLaunch();
    return event;
  }

  /**
   * Queues a copy of the whole buffer to {@code array}, which must be as long.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public <A> CLEvent readAsync(CLBuffer<A> buffer, A array, CLEvent... after) {
    return readAsync(buffer, 0, array, 0, buffer.wholeLength(array), after);
  }

  /** Queues {@link CLBuffer#read(long, Object, int, int)}. */
  public <A> CLEvent readAsync(
      CLBuffer<A> buffer, long offset, A array, int from, int count, CLEvent... after) {
    HostSpan host = buffer.getType().spanOf(array, from, count);
    return Commands.transfer(handle, true, buffer, offset, host, after);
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

  /** Queues {@link CLBuffer#read(CLRect, Object, CLRect)}. */
  public <A> CLEvent readAsync(
      CLBuffer<A> buffer, CLRect from, A array, CLRect to, CLEvent... after) {
    return new RectTransfer<>(true, buffer, from, array, to).submit(handle, after);
  }

  /** Queues {@link CLImage#read(CLRect, Object)}. */
  public CLEvent readAsync(CLImage image, CLRect region, Object pixels, CLEvent... after) {
    return ImageCommands.enqueue(handle, true, image, region, pixels, after);
  }

  /**
   * Queues a copy of the whole buffer from {@code array}, which must be as long.
   *
   * @throws IllegalArgumentException if the lengths differ
   */
  public <A> CLEvent writeAsync(CLBuffer<A> buffer, A array, CLEvent... after) {
    return writeAsync(buffer, 0, array, 0, buffer.wholeLength(array), after);
  }

  /** Queues {@link CLBuffer#write(long, Object, int, int)}. */
  public <A> CLEvent writeAsync(
      CLBuffer<A> buffer, long offset, A array, int from, int count, CLEvent... after) {
    HostSpan host = buffer.getType().spanOf(array, from, count);
    return Commands.transfer(handle, false, buffer, offset, host, after);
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

  /** Queues {@link CLBuffer#write(CLRect, Object, CLRect)}. */
  public <A> CLEvent writeAsync(
      CLBuffer<A> buffer, CLRect to, A array, CLRect from, CLEvent... after) {
    return new RectTransfer<>(false, buffer, to, array, from).submit(handle, after);
  }

  /** Queues {@link CLImage#write(CLRect, Object)}. */
  public CLEvent writeAsync(CLImage image, CLRect region, Object pixels, CLEvent... after) {
    return ImageCommands.enqueue(handle, false, image, region, pixels, after);
  }

  /** Queues {@link CLBuffer#fill} for {@code count} elements from {@code offset}. */
  public <A> CLEvent fillAsync(
      CLBuffer<A> buffer, long offset, long count, A pattern, CLEvent... after) {
    return Commands.fill(handle, buffer, offset, count, pattern, after);
  }

  /** Queues {@link CLBuffer#copyTo(long, CLBuffer, long, long)}. */
  public <A> CLEvent copyAsync(
      CLBuffer<A> source,
      long offset,
      CLBuffer<A> target,
      long targetOffset,
      long count,
      CLEvent... after) {
    return Commands.copy(handle, source, offset, target, targetOffset, count, after);
  }

  /** Queues {@link CLBuffer#copyTo(CLRect, CLBuffer, CLRect)}. */
  public <A> CLEvent copyAsync(
      CLBuffer<A> source, CLRect from, CLBuffer<A> target, CLRect to, CLEvent... after) {
    return Commands.copyRect(handle, source, from, target, to, after);
  }

  /**
   * Queues a copy of the pixels of {@code from} to a region of the same size in {@code target}.
   *
   * @throws IllegalArgumentException if the regions overlap or differ in size, or the formats
   *     differ
   * @throws IndexOutOfBoundsException if either is not inside its image
   */
  public CLEvent copyAsync(
      CLImage source, CLRect from, CLImage target, CLRect to, CLEvent... after) {
    return ImageCommands.copy(handle, source, from, target, to, after);
  }

  /**
   * Queues a copy of the pixels of {@code from}, row after row, to {@code target} at {@code
   * offset}.
   *
   * @throws IndexOutOfBoundsException if they are not all inside the image and the buffer
   */
  public CLEvent copyAsync(
      CLImage source, CLRect from, CLBuffer<?> target, long offset, CLEvent... after) {
    return ImageCommands.copy(handle, true, source, from, target, offset, after);
  }

  /** Queues {@link #copyAsync(CLImage, CLRect, CLBuffer, long, CLEvent...)} the other way. */
  public CLEvent copyAsync(
      CLBuffer<?> source, long offset, CLImage target, CLRect to, CLEvent... after) {
    return ImageCommands.copy(handle, false, target, to, source, offset, after);
  }

  /**
   * Queues the moving of a buffer's memory to this queue's device, which the driver would otherwise
   * do when a command first needs it there. A slice takes the whole buffer along.
   */
  public CLEvent migrateAsync(CLBuffer<?> buffer, CLEvent... after) {
    return Commands.migrate(handle, buffer, after);
  }

  /** Returns an event that completes after those given, or with none after all earlier commands. */
  public CLEvent marker(CLEvent... after) {
    return Commands.marker(handle, false, after);
  }

  /** Returns the event of a {@linkplain #marker marker} that also holds back all later commands. */
  public CLEvent barrier(CLEvent... after) {
    return Commands.marker(handle, true, after);
  }

  /**
   * Returns its {@code cl_command_queue}, for other bindings. Don't release it. Their commands
   * don't wait for those that CLU still holds: asynchronous transfers that need the host, and
   * whatever waits for one or for a user event.
   */
  public long getHandle() {
    return handle.driverAddress();
  }

  /** Sends the queued work to the device, without waiting for it. */
  public void flush() {
    flushQueue(handle);
  }

  /**
   * Waits until the queued work has finished.
   *
   * @throws CLException if a launch with no event was cancelled by a failure before it
   */
  public void finish() {
    if (Waits.isVirtual()) {
      Waits.call(() -> finishQueue(handle), () -> Commands.endOf(handle));
    } else {
      finishQueue(handle);
    }
  }

  /**
   * Waits for at most {@code limit} until the work that is queued now has finished, and sees its
   * end within about a millisecond. It needs OpenCL 1.2.
   *
   * @return whether that work finished in time; if not, it goes on
   * @throws CLException if a launch with no event was cancelled by a failure before it
   * @throws InterruptedException if the thread is interrupted before or during the wait
   */
  public boolean finish(Duration limit) throws InterruptedException {
    requireNonNull(limit, "limit");
    long start = System.nanoTime();
    boolean hasFinished;
    try {
      hasFinished = Commands.awaitEnd(handle, limit);
    } catch (CLException cancelled) {
      // A user event's failure has cancelled the marker, while earlier work may still be running.
      hasFinished = Commands.awaitEnd(handle, limit.minusNanos(System.nanoTime() - start));
    }
    if (hasFinished) {
      reportFailures(handle);
    }
    return hasFinished;
  }

  /** Releases the queue once its work has ended; does nothing on a CLU's default queue. */
  @Override
  public void close() {
    if (!isBorrowed && !isClosing.getAndSet(true)) {
      try {
        if (Waits.isVirtual()) {
          Waits.call(() -> settle(handle));
        } else {
          settle(handle);
        }
      } finally {
        handle.close();
      }
    }
  }

  @Override
  public String toString() {
    return "CLCommandQueue[" + device + "]";
  }

  private CLEvent transferNio(
      boolean isRead, CLBuffer<?> buffer, long offset, Buffer nio, CLEvent... after) {
    CLType<?> type = buffer.getType();
    HostSpan host = HostSpan.ofLastingNio(NioView.of(nio, type.arrayClass, type, isRead));
    return Commands.transfer(handle, isRead, buffer, offset, host, after);
  }

  /** Returns an event's id if there is a list of events to wait for. This never waits. */
  private long submit(
      CLKernel kernel, CLRange range, Handle @Nullable [] after, @Nullable Object[] values) {
    long[] global = requireNonNull(range, "range").global;
    long[] local = range.local;
    long[] offset = range.offset;
    Arguments arguments = requireNonNull(kernel, "kernel").arguments;
    synchronized (arguments) {
      PackedArguments packed = arguments.packAll(values);
      try {
        long event =
            enqueueLaunch(
                handle,
                kernel.handle,
                packed.array(),
                packed.size(),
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
        arguments.retain(values);
        return event;
      } catch (RuntimeException e) {
        // The arguments may or may not have been set. Setting them again settles which to retain.
        if (values.length > 0) {
          arguments.setAll(values);
        }
        throw e;
      }
    }
  }

  /** This may wait, so it comes after the kernel is unlocked and free for other queues. */
  private void countLaunch() {
    if (++launches % LAUNCHES_PER_PACE == 0) {
      try {
        if (Waits.isVirtual()) {
          Waits.call(() -> keepPace(handle));
        } else {
          keepPace(handle);
        }
      } catch (IllegalStateException closedMeanwhile) {
        Log.LOGGER.log(System.Logger.Level.DEBUG, "a queue was closed just after a launch");
      }
    }
  }

  private static native long create(
      Handle context, Handle device, boolean profiling, boolean outOfOrder);

  private static native void flushQueue(Handle queue);

  private static native void finishQueue(Handle queue);

  private static native void reportFailures(Handle queue);

  private static native void settle(Handle queue);

  private static native void keepPace(Handle queue);

  private static native long enqueueLaunch(
      Handle queue,
      Handle kernel,
      byte[] packed,
      int packedSize,
      Handle @Nullable [] after,
      int dimensions,
      long globalX,
      long globalY,
      long globalZ,
      long localX,
      long localY,
      long localZ,
      long offsetX,
      long offsetY,
      long offsetZ);
}
