package dev.clu;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;

/**
 * Completes futures by polling their events, on a thread that runs while there are any. Drivers'
 * callbacks aren't used: for a failed command, one PoCL never calls back and another reports
 * success.
 */
final class Completions {
  private static final long SHORTEST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000;

  /** Grows as needed, because an action that blocks must not hold up other futures. */
  private static final Executor THREADS =
      Executors.newCachedThreadPool(
          task -> {
            Thread thread = new Thread(task, "clu-future");
            thread.setDaemon(true);
            return thread;
          });

  /** With few cores, the JDK's own executor starts threads that would keep the JVM from exiting. */
  private static final class DaemonFuture<T> extends CompletableFuture<T> {
    @Override
    public Executor defaultExecutor() {
      return THREADS;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
      return new DaemonFuture<>();
    }
  }

  private record Watch(CLEvent event, CompletableFuture<Void> future) {
    void complete() {
      try {
        try (event) {
          event.await();
        }
        future.complete(null);
      } catch (RuntimeException e) {
        future.completeExceptionally(e);
      }
    }
  }

  private static final List<Watch> NEW = new ArrayList<>();
  private static boolean isPolling;

  private Completions() {}

  /** Takes over {@code event}, and closes it when it is done. */
  static synchronized CompletableFuture<Void> watch(CLEvent event) {
    Watch watch = new Watch(event, new DaemonFuture<>());
    NEW.add(watch);
    if (!isPolling) {
      THREADS.execute(Completions::poll);
      isPolling = true;
    }
    return watch.future;
  }

  private static void poll() {
    List<Watch> watches = new ArrayList<>();
    long pause = SHORTEST_PAUSE_NANOS;
    while (takeNew(watches)) {
      pause =
          watches.removeIf(Completions::dispatch)
              ? SHORTEST_PAUSE_NANOS
              : Math.min(2 * pause, LONGEST_PAUSE_NANOS);
      LockSupport.parkNanos(pause);
    }
  }

  private static synchronized boolean takeNew(List<Watch> watches) {
    watches.addAll(NEW);
    NEW.clear();
    isPolling = !watches.isEmpty();
    return isPolling;
  }

  private static boolean dispatch(Watch watch) {
    boolean isDone = watch.event.isDone();
    if (isDone) {
      THREADS.execute(watch::complete);
    }
    return isDone;
  }
}
