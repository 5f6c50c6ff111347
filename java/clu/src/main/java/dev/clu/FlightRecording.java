package dev.clu;

import dev.clu.internal.DaemonThreads;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Traces every CLU while Flight Recorder wants its events, and passes the spans on from a thread of
 * its own. The native library has one such subscription, so only one instance may run at a time.
 */
final class FlightRecording {
  /** The spans since the last time, and how many more there was no room for. */
  private record Mail(SpanBatch spans, long dropped) {}

  private static final long PAUSE_MILLIS = 100;

  private final BooleanSupplier isWanted;
  private boolean isSubscribed;

  FlightRecording(BooleanSupplier isWanted) {
    this.isWanted = isWanted;
  }

  /**
   * Starts to trace. Flight Recorder calls this, and must not be kept waiting by a long kernel, so
   * the busy queues are left to the thread.
   */
  synchronized void startIfWanted() {
    if (!isSubscribed
        && isWanted.getAsBoolean()
        && DaemonThreads.tryStart("clu-recorder", this::run)) {
      subscribe();
      isSubscribed = true;
      switchQueues(PAUSE_MILLIS);
    }
  }

  /** Commits the spans that have ended. */
  synchronized void catchUp() {
    if (isSubscribed) {
      Mail mail = takeMail();
      Instant origin = Instant.now().minusNanos(traceClock());
      mail.spans.forEach(span -> FlightEvents.commit(span, origin));
      if (mail.dropped > 0) {
        FlightEvents.commitDropped(mail.dropped);
      }
    }
  }

  /** Commits the last spans, and stops tracing. */
  synchronized void stop() {
    if (isSubscribed) {
      catchUp();
      isSubscribed = false;
      unsubscribe();
    }
  }

  private void run() {
    boolean isRunning;
    do {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(PAUSE_MILLIS));
      isRunning = catchUpOrStop();
      switchQueues(Long.MAX_VALUE);
    } while (isRunning);
  }

  private synchronized boolean catchUpOrStop() {
    if (isWanted.getAsBoolean()) {
      catchUp();
    } else {
      stop();
    }
    return isSubscribed;
  }

  private static native long traceClock();

  private static native void subscribe();

  private static native void unsubscribe();

  private static native void switchQueues(long patienceMillis);

  private static native Mail takeMail();
}
