package dev.clu.internal;

import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Completes futures by polling their events. Drivers' callbacks aren't used: for a failed command,
 * one PoCL never calls back and another reports success.
 *
 * <p>Three kinds of thread share the work, so that an action that blocks holds up as little as
 * possible. Each runs only while it is needed.
 *
 * <ol>
 *   <li>One poller finds the events that have ended.
 *   <li>Completers complete their futures. That also runs whatever was attached through another
 *       future, as in {@code allOf(future).thenRun(action)}, which is why the poller doesn't do it.
 *   <li>Action threads run what was attached to the future itself; see {@link EventFuture}.
 * </ol>
 *
 * <p>When the system refuses a completer, the poller does its work. When it refuses the poller, the
 * {@link Collector}'s thread stands in, which is running because the events are open.
 */
public final class Completions {
  static final int MAX_COMPLETERS = 64;
  static final int MAX_ACTION_THREADS = 128;

  private static final long SHORTEST_PAUSE_NANOS = 20_000;
  private static final long LONGEST_PAUSE_NANOS = 1_000_000;

  /** A scan stops after this many unfinished events, so that its cost doesn't grow with them. */
  private static final int SCAN_LENGTH = 128;

  private static final Completions SHARED =
      new Completions(task -> DaemonThreads.tryStart("clu-future", task));

  /** A pending future, numbered in order of creation, and the operations of its event. */
  private record Watch(long number, EventFuture future, BooleanSupplier hasEnded, Runnable await) {}

  private final ConcurrentNavigableMap<Long, Watch> watches = new ConcurrentSkipListMap<>();
  private final AtomicLong created = new AtomicLong();
  private final Predicate<Runnable> startThread;
  private final Workers completers;
  private final Workers actions;

  private boolean isPolling;

  // Only the thread that is polling uses these.
  private long pauseNanos = SHORTEST_PAUSE_NANOS;
  private long rotation;

  /** Takes a function that starts a thread, and returns whether it could. */
  Completions(Predicate<Runnable> startThread) {
    this.startThread = startThread;
    completers = new Workers(MAX_COMPLETERS, startThread);
    actions = new Workers(MAX_ACTION_THREADS, startThread);
  }

  /** Returns the instance that serves all events. */
  public static Completions shared() {
    return SHARED;
  }

  /**
   * Returns a future for an event.
   *
   * @param hasEnded tells whether the event has completed or failed
   * @param await throws the failure of an event that has ended
   * @param close releases the event once it has ended or the future is cancelled; it may run twice
   */
  public CompletableFuture<Void> watch(BooleanSupplier hasEnded, Runnable await, Runnable close) {
    long number = created.incrementAndGet();
    Runnable forget =
        () -> {
          watches.remove(number);
          close.run();
        };
    EventFuture future = new EventFuture(actionExecutor(), forget);
    watches.put(number, new Watch(number, future, hasEnded, await));
    ensurePolling();
    return future;
  }

  /** Returns an executor that lends its tasks the calling thread's context class loader. */
  private Executor actionExecutor() {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return action -> {
      actions.submit(
          () -> {
            Thread.currentThread().setContextClassLoader(loader);
            try {
              action.run();
            } finally {
              Thread.currentThread().setContextClassLoader(null);
            }
          });
      // If the system refuses a thread for the action, the poller tries again.
      ensurePolling();
    };
  }

  private synchronized void ensurePolling() {
    if (!isPolling) {
      startPoller();
      isPolling = true;
    }
  }

  private void startPoller() {
    if (!startThread.test(this::pollWhileNeeded)) {
      Collector.register(this, this::pollOnceWithoutAThread).enqueue();
    }
  }

  private void pollWhileNeeded() {
    do {
      pollAndPause();
    } while (!resignIfIdle());
  }

  /** Runs on the collector's thread, which gets on with its own work between two calls. */
  private void pollOnceWithoutAThread() {
    pollAndPause();
    if (!resignIfIdle()) {
      startPoller();
    }
  }

  private synchronized boolean resignIfIdle() {
    isPolling = !watches.isEmpty() || actions.mayNeedToGrow() || completers.mayNeedToGrow();
    return !isPolling;
  }

  private void pollAndPause() {
    pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    // The oldest events tend to end first, and the newest are the likeliest to be waited for. Any
    // others take turns.
    long reached = scan(watches.values());
    if (reached != 0) {
      scan(watches.descendingMap().values());
      rotation = scan(watches.tailMap(Math.max(rotation, reached), false).values());
    }
    while (!completers.grow()) {
      Runnable completion = completers.steal();
      if (completion != null) {
        completion.run();
      }
    }
    actions.grow();
    // An interrupt would turn every later pause into a busy wait.
    Thread.interrupted();
    LockSupport.parkNanos(pauseNanos);
  }

  /** Returns the number of the watch at which it stopped, or 0 if it saw them all. */
  private long scan(Collection<Watch> candidates) {
    int unfinished = 0;
    for (Watch watch : candidates) {
      if (finishIfEnded(watch)) {
        pauseNanos = SHORTEST_PAUSE_NANOS;
      } else if (++unfinished == SCAN_LENGTH) {
        return watch.number;
      }
    }
    return 0;
  }

  private boolean finishIfEnded(Watch watch) {
    try {
      if (!watch.hasEnded.getAsBoolean()) {
        return false;
      }
      watch.await.run();
      watch.future.recordEnd(null);
    } catch (RuntimeException | Error failure) {
      // A future that was cancelled meanwhile has a closed event, and ignores this.
      watch.future.recordEnd(failure);
    }
    completers.submit(watch.future::completeAsRecorded);
    return true;
  }
}
