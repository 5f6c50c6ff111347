package dev.clu.internal;

import java.lang.System.Logger.Level;
import java.util.concurrent.TimeUnit;

/** Starts threads that CLU can do without, in a process that may have reached its limit. */
public final class DaemonThreads {
  /** The JVM prints a warning for every refusal, so the next attempt waits this long. */
  private static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static volatile long nextAttempt = System.nanoTime();

  private DaemonThreads() {}

  /** Runs {@code task} on a new thread that inherits nothing, and returns whether it started. */
  public static boolean tryStart(String name, Runnable task) {
    if (System.nanoTime() - nextAttempt < 0) {
      return false;
    }
    try {
      create(name, task).start();
      return true;
    } catch (OutOfMemoryError refused) {
      nextAttempt = System.nanoTime() + RETRY_NANOS;
      Log.LOGGER.log(Level.DEBUG, "can't start the thread " + name, refused);
      return false;
    }
  }

  static Thread create(String name, Runnable task) {
    Thread thread = new Thread(null, task, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(null);
    return thread;
  }
}
