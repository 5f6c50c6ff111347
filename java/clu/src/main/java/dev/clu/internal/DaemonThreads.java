package dev.clu.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;

/** Starts the threads that serve futures, in a process that may have reached its limit. */
final class DaemonThreads {
  /** The JVM prints a warning for every refusal, so the next attempt waits this long. */
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static volatile long nextAttempt = System.nanoTime();

  private DaemonThreads() {}

  /** Runs {@code task} on a new thread that inherits nothing, and returns whether it started. */
  static boolean tryStart(Runnable task) {
    if (System.nanoTime() - nextAttempt < 0) {
      return false;
    }
    Thread thread = new Thread(null, task, "clu-future", 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    try {
      thread.start();
      return true;
    } catch (OutOfMemoryError refused) {
      nextAttempt = System.nanoTime() + RETRY_NANOS;
      Log.LOGGER.log(Level.DEBUG, "can't start a thread for futures", refused);
      return false;
    }
  }
}
