package dev.clu.bench;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/** Times several ways to do one job. They take turns, so that a busy machine slows them alike. */
final class Race {
  private static final int ROUNDS = 7;

  /** Quick work is repeated for this long in each round. */
  private static final long ROUND_NANOS = 40_000_000;

  private final String job;
  private final long elements;
  private final Map<String, Runnable> entrants = new LinkedHashMap<>();

  Race(String job, long elements) {
    this.job = job;
    this.elements = elements;
  }

  /**
   * Adds work that returns only when it has ended. The first is what the others are compared to.
   */
  Race add(String name, Runnable work) {
    entrants.put(name, work);
    return this;
  }

  /**
   * Prints a line for each entrant, with its median time and the first one's speed over its own.
   */
  void run() {
    Map<String, double[]> times = new LinkedHashMap<>();
    // The first two rounds build the kernels and warm the JIT up.
    for (int round = -2; round < ROUNDS; round++) {
      for (Map.Entry<String, Runnable> entrant : entrants.entrySet()) {
        double[] own = times.computeIfAbsent(entrant.getKey(), name -> new double[ROUNDS]);
        own[Math.max(round, 0)] = nanosOf(entrant.getValue());
      }
    }
    times.values().forEach(Arrays::sort);
    double first = times.values().iterator().next()[ROUNDS / 2];
    times.forEach(
        (name, own) ->
            System.out.printf(
                Locale.ROOT,
                "%-22s %10d  %-18s %12.1f us %9.3f G/s %7.2f%n",
                job,
                elements,
                name,
                own[ROUNDS / 2] / 1e3,
                elements / own[ROUNDS / 2],
                own[ROUNDS / 2] / first));
  }

  private static double nanosOf(Runnable work) {
    long start = System.nanoTime();
    long count = 0;
    do {
      work.run();
      count++;
    } while (System.nanoTime() - start < ROUND_NANOS);
    return (double) (System.nanoTime() - start) / count;
  }
}
