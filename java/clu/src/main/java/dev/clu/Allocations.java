package dev.clu;

import dev.clu.internal.Collector;
import dev.clu.internal.Log;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.LongSupplier;

/** Makes room for native memory, whose size the garbage collector can't see. */
final class Allocations {
  /** MEM_OBJECT_ALLOCATION_FAILURE, OUT_OF_RESOURCES and OUT_OF_HOST_MEMORY. */
  private static final Set<Integer> OUT_OF_MEMORY = Set.of(-4, -5, -6);

  /** These come from all CLUs, because their contexts may share a device. */
  private static final Set<CLTrimmable> TRIMMABLE =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private Allocations() {}

  static void trimBeforeFailing(CLTrimmable companion) {
    TRIMMABLE.add(companion);
  }

  /**
   * Returns the id that {@code allocation} gives. If there is no room, it is run once more after
   * spare memory and forgotten objects have been released.
   */
  static long withRoom(LongSupplier allocation) {
    Collector.collectIfDue();
    try {
      return allocation.getAsLong();
    } catch (CLException e) {
      if (!OUT_OF_MEMORY.contains(e.getCode())) {
        throw e;
      }
      Log.LOGGER.log(Level.DEBUG, "collecting forgotten buffers, because: {0}", e.getMessage());
      List.copyOf(TRIMMABLE).forEach(CLTrimmable::trim);
      Collector.collect();
      return allocation.getAsLong();
    }
  }
}
