package dev.clu.cloth.scene;

import dev.clu.cloth.model.Vec3;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cloth as a scene file gives it.
 *
 * @param thickness in metres; half of it lies on each side of the particles
 * @param selfFriction Coulomb's coefficient between its own layers; null if they pass through each
 *     other
 * @param tearStrain the strain at which a thread breaks; infinite if none ever does
 * @param velocity at the start
 * @param colour as 0xRRGGBB; null for a tartan
 */
public record ClothSpec(
    Shape shape,
    Material material,
    double thickness,
    @Nullable Double selfFriction,
    double tearStrain,
    Vec3 velocity,
    @Nullable Integer colour) {
  /** In particle spacings. Smaller particles could slip through the gaps in another layer. */
  private static final double THINNEST_LAYER = 1.2;

  public boolean tears() {
    return tearStrain < Double.POSITIVE_INFINITY;
  }

  /** Returns how far apart self-collision keeps particles that aren't neighbours. */
  public double layerThickness() {
    return Math.max(thickness, THINNEST_LAYER * shape.spacing());
  }

  /** Returns the springs of a grid of its material, which must be of version 1. */
  public GridSprings springs() {
    return ((SpringMaterial) material).springs(shape.spacing());
  }

  public ClothSpec withPins(List<Integer> pins) {
    return new ClothSpec(
        shape.withPins(pins), material, thickness, selfFriction, tearStrain, velocity, colour);
  }

  ClothSpec with(Material other) {
    return new ClothSpec(shape, other, thickness, selfFriction, tearStrain, velocity, colour);
  }
}
