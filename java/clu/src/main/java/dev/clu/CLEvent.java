package dev.clu;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The end of a queued command, which others can wait for. It fails if the command does, or if an
 * event that the command waited for did. Closing it doesn't cancel the command.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
public sealed class CLEvent implements AutoCloseable permits CLUserEvent {
  final Handle handle;

  CLEvent(long id) {
    handle = new Handle(this, id);
  }

  /** Returns whether it has completed or failed. */
  public final boolean isDone() {
    return hasEnded(handle.id);
  }

  /**
   * Waits for it. An interrupt doesn't end the wait; for that or a time limit, use {@link
   * #toFuture}.
   *
   * @throws CLException if it failed
   */
  public final void await() {
    waitFor(handle.id);
  }

  /**
   * Returns a future that completes or fails with it, within about a millisecond, even if it is
   * closed meanwhile. Dependent actions run on daemon threads, and may block or queue more work.
   */
  public final CompletableFuture<Void> toFuture() {
    return Completions.watch(new CLEvent(share(handle.id)));
  }

  /**
   * Waits for it, and returns how long its command ran.
   *
   * @throws IllegalStateException unless its queue profiles; see {@link CLU#PROFILING}
   */
  public final Duration getRunTime() {
    return Duration.ofNanos(nanoseconds(handle.id)[1]);
  }

  /** Does {@link #getRunTime} for the time from queueing its command to the start. */
  public final Duration getWaitTime() {
    return Duration.ofNanos(nanoseconds(handle.id)[0]);
  }

  /**
   * Returns its {@code cl_event}, for other bindings. Don't release it.
   *
   * @throws IllegalStateException while it waits for a user event or for a transfer of CLU's, since
   *     the driver doesn't know of it until then
   */
  public final long getHandle() {
    return handle.raw(this);
  }

  /** Releases it. */
  @Override
  public void close() {
    handle.close();
  }

  private native boolean hasEnded(long event);

  private native void waitFor(long event);

  private native long[] nanoseconds(long event);

  private native long share(long event);
}
