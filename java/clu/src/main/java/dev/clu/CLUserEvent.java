package dev.clu;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * An event that the host decides. One that is closed or forgotten before then fails.
 *
 * <p>Thread-safe: the first decision counts.
 */
public final class CLUserEvent extends CLEvent {
  CLUserEvent(CLContext context) {
    super(context.handle.use(context, CLUserEvent::create));
  }

  /** Lets the commands that wait for it run. Returns false if it was already decided. */
  public boolean complete() {
    return decide(handle.id, null);
  }

  /**
   * Fails it, the commands that wait for it, and those already queued behind them on in-order
   * queues. Returns false if it was already decided.
   */
  public boolean fail(String reason) {
    return decide(handle.id, "a user event failed: " + requireNonNull(reason, "reason"));
  }

  private static native long create(long context);

  private native boolean decide(long event, @Nullable String failure);
}
