package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Vec3;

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

  public Vec3 meanAt(double seconds) {
    return seconds < buildUp ? velocity.times(seconds / buildUp) : velocity;
  }

  public double peakSpeed() {
    return velocity.length() * (1 + gusts);
  }
}
