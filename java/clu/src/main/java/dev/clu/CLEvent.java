package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Completions;
import dev.clu.internal.Handle;
import dev.clu.internal.Log;
import dev.clu.internal.Waits;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * The end of a queued command, which others can wait for. It fails if the command does, or if an
 * event that the command waited for did. Closing it doesn't cancel the command.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
public sealed class CLEvent implements AutoCloseable permits CLUserEvent {
  /**
   * The four moments of a command, in nanoseconds of its device's clock, which has no fixed origin.
   *
   * @param queued when it was put in its queue. For a launch that CLU held back behind a user event
   *     or an array's transfer, this is when the driver was given it.
   * @param submitted when the driver sent it to the device. An array's transfer, which CLU carries
   *     out itself, is submitted as it starts.
   * @param started when it began to run
   * @param ended when it had run
   */
  public record Timestamps(long queued, long submitted, long started, long ended) {}

  /** How long a command waited after it was queued, and how long it ran. */
  private record Times(long waitedNanos, long ranNanos) {}

  final Handle handle;

  CLEvent(long id) {
    handle = new Handle(id, CLEvent.class);
  }

  static Handle[] handles(CLEvent[] events) {
    Handle[] handles = new Handle[events.length];
    Arrays.setAll(handles, i -> requireNonNull(events[i], "an event to wait for").handle);
    return handles;
  }

  /** Returns whether it has completed or failed. */
  public final boolean isDone() {
    return hasEnded(handle);
  }

  /**
   * Waits for it. An interrupt doesn't end the wait.
   *
   * @throws CLException if it failed
   */
  public final void await() {
    parkIfVirtual();
    waitFor(handle);
  }

  /**
   * Waits for it for at most {@code limit}, and sees its end within about a millisecond.
   *
   * @return whether it completed in time
   * @throws CLException if it failed
   * @throws InterruptedException if the thread is interrupted before or during the wait
   */
  public final boolean await(Duration limit) throws InterruptedException {
    requireNonNull(limit, "limit");
    if (Thread.interrupted()) {
      throw new InterruptedException();
    } else if (!isDone()) {
      return Waits.within(limit, toFuture());
    }
    waitFor(handle);
    return true;
  }

  /** Waits in Java if the thread is virtual, so that a native wait after it returns at once. */
  private void parkIfVirtual() {
    if (Waits.isVirtual() && !isDone()) {
      try {
        toFuture().join();
      } catch (CompletionException e) {
        Log.LOGGER.log(System.Logger.Level.TRACE, "the native wait will report this", e);
      }
    }
  }

  /**
   * Returns a future that completes or fails with it, within about a millisecond, even if it is
   * closed meanwhile. Dependent actions run on daemon threads, and may block or queue more work. At
   * most 128 of them run at once, and the others wait. Cancelling the future doesn't cancel the
   * command.
   */
  public final CompletableFuture<Void> toFuture() {
    CLEvent copy = new CLEvent(share(handle));
    return Completions.shared().watch(copy::isDone, copy::await, copy::close);
  }

  /**
   * Waits for it, and returns how long its command ran.
   *
   * @throws IllegalStateException unless its queue profiles; see {@link CLU#PROFILING}
   * @throws UnsupportedOperationException if the device has no timer
   */
  public final Duration getRunTime() {
    parkIfVirtual();
    return Duration.ofNanos(times(handle).ranNanos);
  }

  /** Waits for it, and returns how long its command was queued; see {@link #getRunTime}. */
  public final Duration getWaitTime() {
    parkIfVirtual();
    return Duration.ofNanos(times(handle).waitedNanos);
  }

  /** Waits for it, and returns its command's four moments; see {@link #getRunTime}. */
  public final Timestamps getTimestamps() {
    parkIfVirtual();
    return timestamps(handle);
  }

  /**
   * Returns its {@code cl_event}, for other bindings. Don't release it.
   *
   * @throws IllegalStateException while it waits for a user event or for a transfer of CLU's, since
   *     the driver doesn't know of it until then
   */
  public final long getHandle() {
    return handle.driverAddress();
  }

  /** Releases it. */
  @Override
  public void close() {
    handle.close();
  }

  /** Tells its command and its state without waiting, as in "CLEvent[launch of blur, running]". */
  @Override
  public String toString() {
    try {
      return "CLEvent[" + commandAndState(handle) + "]";
    } catch (IllegalStateException closed) {
      return "CLEvent[closed]";
    }
  }

  private static native boolean hasEnded(Handle event);

  private static native void waitFor(Handle event);

  private static native Times times(Handle event);

  private static native Timestamps timestamps(Handle event);

  private static native String commandAndState(Handle event);

  private static native long share(Handle event);
}
