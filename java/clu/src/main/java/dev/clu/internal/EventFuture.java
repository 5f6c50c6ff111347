package dev.clu.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of one event. The poller records how the event ended, and a completer then completes
 * this. If every completer is blocked, a thread that asks for the result completes it instead.
 */
final class EventFuture extends RelayingFuture {
  /** How long a caller leaves the completing to a completer. */
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(200);

  /** When an event ended, and its failure if it had one. */
  private record End(long nanoTime, @Nullable Throwable failure) {}

  private final Runnable forgetEvent;
  private volatile @Nullable End end;

  /** Runs {@code forgetEvent} once the event has ended, and also once this is done in any way. */
  EventFuture(Executor actions, Runnable forgetEvent) {
    super(actions);
    this.forgetEvent = forgetEvent;
    onCompletion(failure -> forgetEvent.run());
  }

  /** Notes that the event has ended, without running any action. */
  void recordEnd(@Nullable Throwable failure) {
    end = new End(System.nanoTime(), failure);
    forgetEvent.run();
  }

  void completeAsRecorded() {
    End recorded = end;
    if (recorded != null) {
      settle(this, recorded.failure);
    }
  }

  @Override
  boolean isCompletedByLibrary() {
    return end != null;
  }

  @Override
  public boolean isDone() {
    End recorded = end;
    if (!super.isDone()
        && recorded != null
        && System.nanoTime() - recorded.nanoTime > PATIENCE_NANOS) {
      completeAsRecorded();
    }
    return super.isDone();
  }

  @Override
  public Void get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    long left = unit.toNanos(timeout);
    while (!isDone() && left > 0) {
      waitAtMost(Math.min(left, PATIENCE_NANOS));
      left = unit.toNanos(timeout) - (System.nanoTime() - start);
    }
    return super.get(0, unit);
  }

  @Override
  public Void get() throws InterruptedException, ExecutionException {
    while (!isDone()) {
      waitAtMost(PATIENCE_NANOS);
    }
    return super.get();
  }

  @Override
  public Void join() {
    boolean wasInterrupted = false;
    while (!isDone()) {
      try {
        waitAtMost(PATIENCE_NANOS);
      } catch (InterruptedException e) {
        wasInterrupted = true;
      }
    }
    if (wasInterrupted) {
      Thread.currentThread().interrupt();
    }
    return super.join();
  }

  private void waitAtMost(long nanos) throws InterruptedException {
    try {
      super.get(nanos, NANOSECONDS);
    } catch (TimeoutException | ExecutionException | CancellationException ignored) {
      // The caller waits again, or reports the result in its own way.
    }
  }
}
