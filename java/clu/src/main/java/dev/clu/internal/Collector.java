package dev.clu.internal;

import java.lang.System.Logger.Level;
import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Releases the native objects whose owners have become unreachable.
 *
 * <p>The JDK's {@code Cleaner} would do that too, but nobody can ask it to catch up now, which an
 * allocation that has failed needs. Its thread would also keep CLU's class loader for ever. The
 * thread here runs only while there is something to watch, and the {@link ExitHook} with it.
 */
public final class Collector {
  /** How long the thread stays with nothing to watch. */
  private static final long LINGER_MILLIS = 1000;

  /** The native memory on the host that may be in use before a collection is ever forced. */
  private static final long LEAST_HOST_LIMIT = 256L << 20;

  private static final ReferenceQueue<Object> UNREACHABLE = new ReferenceQueue<>();
  private static final Set<Entry> WATCHED = ConcurrentHashMap.newKeySet();

  private static volatile boolean hasThread;
  private static volatile long hostLimit = LEAST_HOST_LIMIT;

  /** What is to be undone once there is nothing left to watch. */
  private static final List<Runnable> WHEN_IDLE = new ArrayList<>();

  /** One owner, and the action that releases what it owns. */
  static final class Entry extends PhantomReference<Object> {
    private @Nullable Runnable action;

    private Entry(Object owner, Runnable action) {
      super(owner, UNREACHABLE);
      this.action = action;
    }

    /** Runs the action unless that has been done, and returns only once it has. */
    synchronized void release() {
      Runnable pending = action;
      action = null;
      if (pending != null) {
        try {
          pending.run();
        } finally {
          clear();
          WATCHED.remove(this);
        }
      }
    }
  }

  private Collector() {}

  /** Has {@code action}, which must not wait, run once {@code owner} is unreachable. */
  static Entry register(Object owner, Runnable action) {
    Entry entry = new Entry(owner, action);
    WATCHED.add(entry);
    if (!hasThread) {
      startThread();
    }
    return entry;
  }

  /** Has {@code action} run once, when all native objects, the caller's too, have been released. */
  public static synchronized void whenIdle(Runnable action) {
    WHEN_IDLE.add(action);
  }

  /** Runs the garbage collector, and returns once all that it found has been released. */
  public static void collect() {
    Handle timer = new Handle(timeCollection(), Collector.class);
    try {
      System.gc();
      for (Entry entry : WATCHED) {
        if (entry.refersTo(null)) {
          entry.release();
        }
      }
    } finally {
      timer.close();
    }
  }

  /**
   * Does {@link #collect} if the native memory on the host has doubled since the last time. The
   * garbage collector sees only small Java objects, so with a large heap it may never run by
   * itself.
   */
  public static void collectIfDue() {
    if (hostBytesInUse() > hostLimit) {
      collect();
      hostLimit = Math.max(hostLimit, 2 * hostBytesInUse());
    }
  }

  private static synchronized void startThread() {
    if (!hasThread) {
      ExitHook.install();
      DaemonThreads.create("clu-cleaner", Collector::watch).start();
      hasThread = true;
    }
  }

  private static void watch() {
    boolean isNeeded = true;
    while (isNeeded) {
      isNeeded = releaseNext() || !resign();
    }
    ExitHook.comeToRest();
    synchronized (Collector.class) {
      if (!hasThread) {
        ExitHook.remove();
        WHEN_IDLE.forEach(Runnable::run);
        WHEN_IDLE.clear();
      }
    }
  }

  /** Returns false if nothing became unreachable for a while. */
  private static boolean releaseNext() {
    try {
      Reference<?> next = UNREACHABLE.remove(LINGER_MILLIS);
      if (next instanceof Entry entry) {
        entry.release();
      }
      return next != null;
    } catch (InterruptedException | RuntimeException e) {
      Log.LOGGER.log(Level.DEBUG, "the cleaner was disturbed, and carries on", e);
      return true;
    }
  }

  /**
   * The flag is cleared first, so that a thread that registers now either is seen or starts anew.
   */
  private static synchronized boolean resign() {
    hasThread = false;
    hasThread = !WATCHED.isEmpty();
    return !hasThread;
  }

  /** Begins a span in every trace, which ends when the id is released. */
  private static native long timeCollection();

  private static native long hostBytesInUse();
}
