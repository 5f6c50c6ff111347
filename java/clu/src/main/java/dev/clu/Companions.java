package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Log;
import java.lang.System.Logger.Level;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What libraries keep beside one {@link CLU}: an object of each class, until it is shut down. */
final class Companions implements AutoCloseable {
  private final Map<Class<?>, AutoCloseable> made = new ConcurrentHashMap<>();

  /** The last to be made comes first, so that a companion closes before those that it asked for. */
  private final Deque<AutoCloseable> closingOrder = new ArrayDeque<>();

  private boolean isClosed;

  <C extends AutoCloseable> C get(Class<C> kind, Supplier<C> maker) {
    AutoCloseable known = made.get(requireNonNull(kind, "kind"));
    return kind.cast(known != null ? known : make(kind, maker));
  }

  /** A maker may ask for another companion, which {@code computeIfAbsent} wouldn't allow. */
  private synchronized AutoCloseable make(Class<?> kind, Supplier<? extends AutoCloseable> maker) {
    if (isClosed) {
      throw new IllegalStateException("the CLU has been shut down");
    }
    AutoCloseable companion = made.get(kind);
    if (companion == null) {
      companion = requireNonNull(maker.get(), "the maker's result");
      made.put(kind, companion);
      closingOrder.push(companion);
      if (companion instanceof CLTrimmable trimmable) {
        Allocations.trimBeforeFailing(trimmable);
      }
    }
    return companion;
  }

  @Override
  public synchronized void close() {
    isClosed = true;
    for (AutoCloseable companion : closingOrder) {
      try {
        companion.close();
      } catch (Exception e) {
        Log.LOGGER.log(Level.WARNING, "closing a " + companion.getClass().getName() + " failed", e);
      }
    }
    made.clear();
    closingOrder.clear();
  }
}
