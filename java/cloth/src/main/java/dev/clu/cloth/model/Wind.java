package dev.clu.cloth.model;

/**
 * Moving air.
 *
 * @param velocity its mean, in m/s
 * @param gusts how far it strays from the mean, as a share of that
 * @param buildUp the seconds in which it rises from nothing
 * @param drag the coefficient of the force along the flow, on cloth that faces it
 * @param lift the coefficient of the force across the flow
 */
public record Wind(Vec3 velocity, double gusts, double buildUp, double drag, double lift) {
  /** The defaults. With equal coefficients the air pushes at right angles, as on a flat plate. */
  public static final Wind STILL = new Wind(Vec3.ZERO, 0.3, 0, 1.2, 1.2);

  /** Checks the values. */
  public Wind {
    Checks.range("the wind's speed", velocity.length(), 0, 1000);
    Checks.range("gusts", gusts, 0, 1);
    Checks.range("buildUp", buildUp, 0, 3600);
    Checks.range("drag", drag, 0, 10);
    Checks.range("lift", lift, 0, 10);
  }

  /** Returns a wind of this mean velocity, with the defaults of {@link #STILL}. */
  public static Wind of(Vec3 velocity) {
    return new Wind(velocity, STILL.gusts, STILL.buildUp, STILL.drag, STILL.lift);
  }

  /** Returns its mean velocity, so long after the start. */
  public Vec3 meanAt(double seconds) {
    return seconds < buildUp ? velocity.times(seconds / buildUp) : velocity;
  }
}
