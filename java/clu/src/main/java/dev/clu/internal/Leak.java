package dev.clu.internal;

import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An object that hasn't been closed yet, with where it was made. Checked mode reports it if the
 * garbage collector takes it, or if the JVM exits. Each place in the code is reported once.
 */
final class Leak {
  private static final int MAX_FRAMES = 12;

  private static final Set<Leak> OPEN = ConcurrentHashMap.newKeySet();
  private static final Set<Site> REPORTED = ConcurrentHashMap.newKeySet();

  /** What was made, and the calls that led there. */
  private record Site(String kind, String trace) {
    String describe(long count) {
      String what = count == 1 ? "a " + kind + " was" : count + " " + kind + "s were";
      return what + " never closed, and " + (count == 1 ? "was" : "were") + " made" + trace;
    }
  }

  private final Class<?> kind;

  /** Taking a trace is cheap as long as nobody reads it. */
  private final Throwable origin = new Throwable();

  private Leak(Class<?> kind) {
    this.kind = kind;
  }

  /** Starts to watch a new object of {@code kind}. Returns null outside checked mode. */
  static @Nullable Leak suspect(Class<?> kind) {
    if (!Checking.isOn()) {
      return null;
    }
    Leak leak = new Leak(kind);
    OPEN.add(leak);
    return leak;
  }

  /** Notes that the object has been closed, or needn't be. */
  void dismiss() {
    OPEN.remove(this);
  }

  /** Reports the object, unless it has been dismissed. */
  void report() {
    if (OPEN.remove(this)) {
      Site site = site();
      if (REPORTED.add(site)) {
        Log.LOGGER.log(Level.WARNING, site.describe(1));
      }
    }
  }

  /** Reports all open objects on standard error, since the log may have been shut down already. */
  static void reportAtExit() {
    Map<Site, Long> counts =
        OPEN.stream()
            .map(Leak::site)
            .filter(site -> !REPORTED.contains(site))
            .collect(
                Collectors.groupingBy(site -> site, LinkedHashMap::new, Collectors.counting()));
    counts.forEach((site, count) -> System.err.println("CLU: " + site.describe(count)));
  }

  private Site site() {
    String internal = Leak.class.getPackageName() + ".";
    String trace =
        Arrays.stream(origin.getStackTrace())
            .dropWhile(frame -> frame.getClassName().startsWith(internal))
            .limit(MAX_FRAMES)
            .map(frame -> System.lineSeparator() + "\tat " + frame)
            .collect(Collectors.joining());
    return new Site(kind.getSimpleName(), trace);
  }
}
