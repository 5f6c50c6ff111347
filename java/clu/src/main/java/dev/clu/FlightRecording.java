package dev.clu;

import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Traces every CLU while Flight Recorder wants its events, and passes the spans on from a thread of
 * its own. Only {@link FlightEvents} touches the module {@code jdk.jfr}, which may be absent.
 */
final class FlightRecording {
  /** The spans since the last time, and how many more there was no room for. */
  private record Mail(SpanBatch spans, long dropped) {}

  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final boolean IS_PRESENT = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  private static boolean isSubscribed;
  private static long dropped;

  private FlightRecording() {}

  /**
   * Follows recordings until CLU has no more native objects, of which the caller holds one. After
   * that, Flight Recorder's hold on a listener would keep CLU's class loader alive.
   */
  static void follow() {
    if (IS_PRESENT) {
      FlightEvents.listen();
    }
  }

  /** Starts to trace, unless that is being done. It ends by itself once no event is wanted. */
  static synchronized void start() {
    if (!isSubscribed) {
      Thread thread = new Thread(null, FlightRecording::run, "clu-recorder", 0, false);
      thread.setDaemon(true);
      thread.setContextClassLoader(null);
      thread.start();
      subscribe();
      isSubscribed = true;
    }
  }

  /** Commits the spans that have ended, and returns how many were dropped since the last call. */
  static synchronized long catchUp() {
    commitMail();
    long count = dropped;
    dropped = 0;
    return count;
  }

  private static void run() {
    do {
      LockSupport.parkNanos(PAUSE_NANOS);
    } while (commitOrStop());
  }

  private static synchronized boolean commitOrStop() {
    commitMail();
    if (!FlightEvents.areWanted()) {
      unsubscribe();
      isSubscribed = false;
    }
    return isSubscribed;
  }

  private static void commitMail() {
    Mail mail = takeMail();
    dropped += mail.dropped;
    Instant origin = Instant.now().minusNanos(traceClock());
    mail.spans.forEach(span -> FlightEvents.commit(span, origin));
  }

  private static native long traceClock();

  private static native void subscribe();

  private static native void unsubscribe();

  private static native Mail takeMail();
}
