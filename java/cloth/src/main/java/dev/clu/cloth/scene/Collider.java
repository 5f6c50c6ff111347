package dev.clu.cloth.scene;

/**
 * A fixed thing that the cloth can't pass.
 *
 * @param thickness a skin around the solid, in metres
 * @param friction Coulomb's coefficient
 */
public record Collider(Solid solid, double thickness, double friction) {
  public static final int MAX_COUNT = 32;
}
