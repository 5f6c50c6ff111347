package dev.clu.internal;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A bounded pool of threads for tasks that may block. It starts a thread only when a task waits and
 * none is free, and a thread ends after a second with nothing to do.
 *
 * <p>The JDK's pool grows either without a queue or without looking for a free thread, and it fails
 * a task when the system refuses a thread. Here that task stays in the queue.
 */
final class Workers {
  private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final int limit;
  private final Predicate<Runnable> startThread;
  private final Queue<Runnable> tasks = new ArrayDeque<>();
  private int threads;

  /** How many of the threads aren't running a task. */
  private int free;

  /** Takes a function that starts a thread, and returns whether it could. */
  Workers(int limit, Predicate<Runnable> startThread) {
    this.limit = limit;
    this.startThread = startThread;
  }

  /** Queues a task, and starts a thread for it if need be. */
  synchronized void submit(Runnable task) {
    tasks.add(task);
    notify();
    grow();
  }

  /** Starts a thread if one is needed and allowed. Returns false if the system refused it. */
  synchronized boolean grow() {
    if (tasks.isEmpty() || free > 0 || threads == limit) {
      return true;
    }
    if (!startThread.test(this::work)) {
      return false;
    }
    threads++;
    free++;
    return true;
  }

  /** Removes a task for the caller to run, or returns null if none is waiting. */
  synchronized @Nullable Runnable steal() {
    return tasks.poll();
  }

  /** Returns whether tasks are waiting for a thread that the limit would allow. */
  synchronized boolean mayNeedToGrow() {
    return !tasks.isEmpty() && threads < limit;
  }

  private void work() {
    for (Runnable task = next(); task != null; task = next()) {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        Log.LOGGER.log(System.Logger.Level.WARNING, "a task on a future's executor failed", e);
      }
      // A task's interrupt is not meant for the next one.
      Thread.interrupted();
      synchronized (this) {
        free++;
      }
    }
  }

  /** Returns the calling thread's next task, or null if it is to end. */
  private synchronized @Nullable Runnable next() {
    long deadline = System.nanoTime() + LINGER_NANOS;
    try {
      while (tasks.isEmpty() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Log.LOGGER.log(System.Logger.Level.DEBUG, "an idle thread was interrupted", e);
    }
    free--;
    Runnable task = tasks.poll();
    if (task == null) {
      threads--;
    } else {
      grow();
    }
    return task;
  }
}
