package dev.clu.cloth.scene;

import org.jspecify.annotations.Nullable;

/**
 * Everything that acts on the sheet from outside.
 *
 * @param gravity in m/s²
 * @param drag the rate, a second, at which the air slows each particle
 * @param sphere a collider, if there is one
 * @param floor a collider, if there is one
 * @param contact what the colliders do to a particle
 */
public record World(
    Vec3 gravity, double drag, @Nullable Sphere sphere, @Nullable Floor floor, Contact contact) {
  public static final Vec3 GRAVITY = new Vec3(0, -9.8, 0);

  /** A fixed ball. */
  public record Sphere(Vec3 centre, double radius) {}

  /** Everything below a height. */
  public record Floor(double height) {}

  /** What a collider does to a particle. */
  public sealed interface Contact {}

  /** No particle gets in, however fast it is, and sliding meets Coulomb friction. */
  public record Solid(double friction) implements Contact {}

  /** A particle that is inside loses its inward velocity, and nothing else happens. */
  public record VelocityOnly() implements Contact {}
}
