package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

/**
 * A thing that the cloth can't pass, where it is at the start. A simulation tells colliders apart
 * by identity.
 *
 * @param thickness a skin around the solid, in metres
 * @param friction Coulomb's coefficient
 */
public record Collider(Solid solid, double thickness, double friction) {
  /** Checks the values. */
  public Collider {
    requireNonNull(solid, "solid");
    Checks.range("thickness", thickness, 0, 1);
    Checks.range("friction", friction, 0, 100);
  }

  /** Returns a collider with a skin of 1 mm and a friction of 0.5. */
  public static Collider of(Solid solid) {
    return new Collider(solid, 0.001, 0.5);
  }

  /** Returns it with another skin. */
  public Collider withThickness(double other) {
    return new Collider(solid, other, friction);
  }

  /** Returns it with another friction. */
  public Collider withFriction(double other) {
    return new Collider(solid, thickness, other);
  }
}
