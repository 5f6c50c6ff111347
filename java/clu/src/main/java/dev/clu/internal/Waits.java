package dev.clu.internal;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits that don't block in native code, where a virtual thread would keep its carrier and no
 * interrupt would be seen.
 *
 * <p>A virtual thread has a platform thread make each native call that may wait. So that thousands
 * don't need a thread each, all but the first few wait for a future of the queued work beforehand.
 */
public final class Waits {
  /** How many calls may begin at once, and how many more once their work has ended. */
  private static final int CALLS = 64;

  private static final boolean HAS_VIRTUAL_THREADS = Runtime.version().feature() >= 21;

  private Waits() {}

  /** What only a program with virtual threads has to load. */
  private static final class Callers {
    static final Semaphore EAGER = new Semaphore(CALLS);
    static final Semaphore LATE = new Semaphore(CALLS);
    static final Executor THREADS =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            SECONDS,
            new SynchronousQueue<>(),
            task -> DaemonThreads.create("clu-caller", task));
  }

  /** {@code Thread.isVirtual} came after Java 17. */
  private static final class Threads {
    static final MethodHandle IS_VIRTUAL = find();

    private static MethodHandle find() {
      try {
        return MethodHandles.publicLookup()
            .findVirtual(Thread.class, "isVirtual", MethodType.methodType(boolean.class));
      } catch (ReflectiveOperationException e) {
        throw new LinkageError("this Java has no virtual threads", e);
      }
    }
  }

  /**
   * Returns whether the calling thread is virtual. Calls that every program makes ask this first,
   * because a lambda's first use takes a millisecond or more.
   */
  public static boolean isVirtual() {
    try {
      return HAS_VIRTUAL_THREADS
          && (boolean) Threads.IS_VIRTUAL.invokeExact(Thread.currentThread());
    } catch (Throwable e) {
      throw rethrown(e);
    }
  }

  /** Makes a native call that may wait, from a platform thread. */
  public static void call(Runnable call) {
    call(call, () -> CompletableFuture.completedFuture(null));
  }

  /**
   * Makes a native call that may wait, from a platform thread.
   *
   * @param queuedWork gives a future of what the call would wait for
   */
  public static void call(Runnable call, Supplier<CompletableFuture<Void>> queuedWork) {
    if (!isVirtual()) {
      call.run();
      return;
    }
    Semaphore held = Callers.EAGER.tryAcquire() ? Callers.EAGER : takeLateTurn(queuedWork);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    Semaphore ended = new Semaphore(0);
    try {
      Callers.THREADS.execute(
          () -> {
            try {
              call.run();
            } catch (RuntimeException | Error e) {
              failure.set(e);
            } finally {
              ended.release();
            }
          });
      ended.acquireUninterruptibly();
    } finally {
      if (held != null) {
        held.release();
      }
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw rethrown(thrown);
    }
  }

  /** Does {@link #call(Runnable, Supplier)} for a call that has a result. */
  public static <T> T get(Supplier<T> call, Supplier<CompletableFuture<Void>> queuedWork) {
    AtomicReference<T> result = new AtomicReference<>();
    call(() -> result.set(call.get()), queuedWork);
    return Objects.requireNonNull(result.get());
  }

  /** Returns null if no turn comes soon: the calls that have them may be waiting for this one. */
  private static @Nullable Semaphore takeLateTurn(Supplier<CompletableFuture<Void>> queuedWork) {
    try {
      queuedWork.get().join();
    } catch (RuntimeException e) {
      Log.LOGGER.log(System.Logger.Level.TRACE, "the call itself will report this", e);
    }
    try {
      return Callers.LATE.tryAcquire(1, SECONDS) ? Callers.LATE : null;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return null;
    }
  }

  /** Waits for the future of an event, and throws its failure. Returns false if time ran out. */
  public static boolean within(Duration limit, CompletableFuture<Void> future)
      throws InterruptedException {
    try {
      future.get(NANOSECONDS.convert(limit), NANOSECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    } catch (ExecutionException e) {
      throw rethrown(e.getCause() == null ? e : e.getCause());
    } finally {
      future.cancel(false);
    }
  }

  /** Gives another thread's failure the caller's stack, and throws it if it is an error. */
  private static RuntimeException rethrown(Throwable failure) {
    if (failure.fillInStackTrace() instanceof Error error) {
      throw error;
    }
    return failure instanceof RuntimeException same ? same : new IllegalStateException(failure);
  }
}
