package dev.clu.cloth.scene;

import java.util.function.ToDoubleFunction;

/**
 * The twelve springs of a particle, at one spacing of the grid.
 *
 * @param stretch to the four nearest particles
 * @param shear to the four diagonal ones
 * @param bend to the four that are two columns or two rows away
 */
public record Material(Spring stretch, Spring shear, Spring bend) {
  // The light woven fabric of the built-in scenes.
  private static final double WAVE_SPEED = 14;
  private static final double SHEAR_SHARE = 0.03;
  private static final double BEND_SHARE = 0.25;
  private static final double DAMPING_RATIO = 0.12;
  private static final double BENDING_LENGTH = 0.02;
  private static final double MAX_BEND_COMPRESSION = 0.08;

  /** Wave numbers tried along each axis in the search for the stiffest mode. */
  private static final int MODES = 128;

  /**
   * Returns a light woven fabric, which hardly stretches along its threads but shears easily.
   *
   * <p>A straight spring at its rest length doesn't resist a slight bend. So the bend springs are
   * made a little too long, and push against stretch springs that are a little too short. A flat
   * sheet is still in balance, and its stiffness in bending is that push times spacing³ / 2.
   */
  public static Material fabric(double spacing) {
    double stretch = WAVE_SPEED * WAVE_SPEED / spacing;
    double bend = BEND_SHARE * stretch;
    double push =
        Math.min(
            2 * World.GRAVITY.length() * Math.pow(BENDING_LENGTH / spacing, 3),
            MAX_BEND_COMPRESSION * bend);
    return new Material(
        damped(stretch, spacing / (1 + 2 * push / stretch)),
        damped(SHEAR_SHARE * stretch, Math.sqrt(2) * spacing),
        damped(bend, 2 * spacing / (1 - push / bend)));
  }

  private static Spring damped(double stiffness, double restLength) {
    return new Spring(stiffness, restLength, 2 * DAMPING_RATIO * Math.sqrt(stiffness / restLength));
  }

  /**
   * Returns the step, in seconds, below which a sheet of any shape is stable.
   *
   * <p>A mode with stiffness K and damping C is stable under symplectic Euler if h²K + 2hC &lt; 4.
   */
  public double stableStep() {
    double stiffness = stiffestMode(Spring::rate);
    double damping = stiffestMode(Spring::damping);
    return 4 / (damping + Math.sqrt(damping * damping + 4 * stiffness));
  }

  /**
   * Returns the largest eigenvalue of the grid's Laplacian with these weights. That is the worst
   * shape, in which all twelve springs point the same way.
   */
  private double stiffestMode(ToDoubleFunction<Spring> weight) {
    double largest = 0;
    for (int i = 0; i <= MODES; i++) {
      for (int j = 0; j <= i; j++) {
        double p = Math.cos(Math.PI * i / MODES);
        double q = Math.cos(Math.PI * j / MODES);
        double eigenvalue =
            weight.applyAsDouble(stretch) * (4 - 2 * p - 2 * q)
                + weight.applyAsDouble(shear) * (4 - 4 * p * q)
                + weight.applyAsDouble(bend) * (8 - 4 * p * p - 4 * q * q);
        largest = Math.max(largest, eigenvalue);
      }
    }
    return largest;
  }
}
