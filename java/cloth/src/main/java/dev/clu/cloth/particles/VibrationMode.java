package dev.clu.cloth.particles;

/** A way in which cloth can vibrate, by its stiffness K and damping C for each unit of mass. */
public record VibrationMode(double stiffness, double damping) {
  /** Symplectic Euler is stable while h²K + 2hC is under this. */
  private static final double STABILITY_LIMIT = 4;

  /** Returns the step, in seconds, at which this mode takes up {@code share} of the limit. */
  public double stableStep(double share) {
    double limit = share * STABILITY_LIMIT;
    return limit / (damping + Math.sqrt(damping * damping + limit * stiffness));
  }
}
