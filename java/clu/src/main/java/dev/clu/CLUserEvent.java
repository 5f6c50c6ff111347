package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import org.jspecify.annotations.Nullable;

/**
 * An event that the host decides. One that is closed or forgotten before then fails.
 *
 * <p>Thread-safe: the first decision counts.
 */
public final class CLUserEvent extends CLEvent {
  /** {@code origin} is the place in the caller's code, which is logged if it holds a thread up. */
  CLUserEvent(CLContext context, String origin) {
    super(create(context.handle, origin));
  }

  /** Lets the commands that wait for it run. Returns false if it was already decided. */
  public boolean complete() {
    return decide(handle, null);
  }

  /**
   * Fails it, the commands that wait for it, and those already queued behind them on in-order
   * queues. Returns false if it was already decided.
   */
  public boolean fail(String reason) {
    return decide(handle, "a user event failed: " + requireNonNull(reason, "reason"));
  }

  private static native long create(Handle context, String origin);

  private static native boolean decide(Handle event, @Nullable String failure);
}
