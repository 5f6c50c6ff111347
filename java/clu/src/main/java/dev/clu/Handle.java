package dev.clu;

import java.lang.System.Logger.Level;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/**
 * An id in the native table, released on {@link #close} or once its owner is unreachable.
 *
 * <p>The owner must stay reachable while the id is in use. Native methods are therefore instance
 * methods where they can be, since JNI keeps the receiver alive.
 */
final class Handle {
  private static final Cleaner CLEANER = Cleaner.create(task -> new Thread(task, "clu-cleaner"));
  private static final AtomicLong RELEASES = new AtomicLong();

  /** MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_RESOURCES and OUT_OF_HOST_MEMORY. */
  private static final Set<Integer> OUT_OF_MEMORY = Set.of(-4, -5, -6);

  private static final int QUIET_MILLIS = 20;
  private static final int PATIENCE_MILLIS = 2000;

  final long id;
  private final Cleaner.Cleanable cleanable;
  private volatile boolean closed;

  Handle(Object owner, long id) {
    this.id = id;
    cleanable =
        CLEANER.register(
            owner,
            () -> {
              release(id);
              RELEASES.incrementAndGet();
            });
  }

  /** Gives the id to a static native method, with the owner kept alive until that returns. */
  <T> T use(Object owner, LongFunction<T> call) {
    try {
      return call.apply(id);
    } finally {
      Reference.reachabilityFence(owner);
    }
  }

  long raw(Object owner) {
    return use(owner, Handle::raw);
  }

  private static native long raw(long id);

  void close() {
    closed = true;
    cleanable.clean();
  }

  boolean isClosed() {
    return closed;
  }

  /**
   * Runs {@code allocation}, and once more after a collection if the device is full: the collector
   * sees only small Java objects, and has no reason of its own to run.
   */
  static long allocate(LongSupplier allocation) {
    try {
      return allocation.getAsLong();
    } catch (CLException e) {
      if (!OUT_OF_MEMORY.contains(e.getCode())) {
        throw e;
      }
      Log.LOGGER.log(Level.DEBUG, "collecting forgotten buffers, because: {0}", e.getMessage());
      collect();
      return allocation.getAsLong();
    }
  }

  /**
   * Waits until the cleaner has started on this collection's objects, and then until it is idle.
   */
  private static void collect() {
    CountDownLatch begun = new CountDownLatch(1);
    CLEANER.register(new Object(), begun::countDown);
    System.gc();
    try {
      boolean active = begun.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
      for (int waited = 0; active && waited < PATIENCE_MILLIS; waited += QUIET_MILLIS) {
        long before = RELEASES.get();
        Thread.sleep(QUIET_MILLIS);
        active = RELEASES.get() != before;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static native void release(long id);
}
