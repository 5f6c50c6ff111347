package dev.clu.cloth.mesh;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Keeps a few tiny triangles from setting the step for all.
 *
 * <p>A triangle's stiffness doesn't depend on its size, so the lightest particle vibrates fastest.
 * A fiftieth of the cloth's mass is therefore moved to the particles that need it most. However its
 * sizes are graded, a mesh then takes at most about seven times the steps of an even one with as
 * many particles. Slivers add to that, up to a limit.
 */
public final class MassScaling {
  private static final double MOVED_MASS = 0.02;
  private static final int BISECTIONS = 40;

  private MassScaling() {}

  /**
   * Changes {@code masses}, given the N/m on each, and returns the most that is left on a kilogram.
   */
  public static double apply(double[] masses, double[] loads) {
    double leastPerLoad = leastMassPerLoad(masses, loads);
    Arrays.setAll(masses, i -> Math.max(masses[i], loads[i] * leastPerLoad) / (1 + MOVED_MASS));
    return (1 + MOVED_MASS) / leastPerLoad;
  }

  /** Returns the mass for each N/m on it to which the moved mass can raise every particle. */
  private static double leastMassPerLoad(double[] masses, double[] loads) {
    double budget = (1 + MOVED_MASS) * Arrays.stream(masses).sum();
    double low = 0;
    double high = budget / Arrays.stream(loads).sum();
    for (int i = 0; i < BISECTIONS; i++) {
      double middle = (low + high) / 2;
      if (IntStream.range(0, masses.length)
              .mapToDouble(p -> Math.max(masses[p], loads[p] * middle))
              .sum()
          > budget) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }
}
