package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * The thing that is simulated.
 *
 * @param thickness in metres; half of it lies on each side of the particles
 * @param selfFriction Coulomb's coefficient between its own layers; null if they pass through each
 *     other
 * @param tearStrain the strain at which a thread breaks; infinite if none ever does
 * @param velocity at the start
 * @param colour as 0xRRGGBB; null for a tartan
 */
public record Cloth(
    Shape shape,
    Material material,
    double thickness,
    @Nullable Double selfFriction,
    double tearStrain,
    Vec3 velocity,
    @Nullable Integer colour) {
  /**
   * The least thickness for self-collision, in particle spacings. Smaller particles could slip
   * through the gaps in another layer.
   */
  private static final double THINNEST_LAYER = 1.2;

  public boolean tears() {
    return tearStrain < Double.POSITIVE_INFINITY;
  }

  /** Returns how far apart self-collision keeps particles that aren't neighbours. */
  public double layerThickness() {
    return Math.max(thickness, THINNEST_LAYER * shape.spacing());
  }

  Cloth with(Material other) {
    return new Cloth(shape, other, thickness, selfFriction, tearStrain, velocity, colour);
  }
}
