package dev.clu.cloth.scene;

import dev.clu.cloth.particles.VibrationMode;
import java.util.function.ToDoubleFunction;

/**
 * The twelve springs of a particle in a grid.
 *
 * @param stretch to the four nearest particles
 * @param shear to the four diagonal ones
 * @param bend to the four that are two columns or two rows away
 */
public record GridSprings(Spring stretch, Spring shear, Spring bend) implements SpringMaterial {
  /** Wave numbers tried along each axis in the search for the stiffest mode. */
  private static final int MODES = 128;

  @Override
  public GridSprings springs(double spacing) {
    return this;
  }

  /** Returns the stiffest mode of a sheet of any shape. */
  public VibrationMode stiffestMode() {
    return new VibrationMode(largestEigenvalue(Spring::rate), largestEigenvalue(Spring::damping));
  }

  /**
   * Returns the largest eigenvalue of the grid's Laplacian with these weights. That covers the
   * worst case, in which all twelve springs point the same way.
   */
  private double largestEigenvalue(ToDoubleFunction<Spring> weight) {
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
