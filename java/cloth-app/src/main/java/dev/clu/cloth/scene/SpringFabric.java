package dev.clu.cloth.scene;

import java.util.Locale;

/**
 * A material in units that mean the same at any resolution.
 *
 * @param density in kg/m²
 * @param stretch the force for each metre of width that would double a thread's length, in N/m
 * @param shear the same for a radian between warp and weft, in N/m
 * @param bend the moment for each metre of width at a curvature of 1/m, in N·m
 * @param damping the seconds by which a strain lags its force
 */
public record SpringFabric(
    double density, double stretch, double shear, double bend, double damping)
    implements SpringMaterial {
  /**
   * Weights and bending lengths are typical of the real fabrics. Those stretch far less, but would
   * need far shorter steps for a difference that hardly shows.
   */
  public enum Preset {
    SILK(new SpringFabric(0.05, 14, 0.25, 6e-7, 6e-5)),
    COTTON(new SpringFabric(0.15, 50, 1.5, 1.2e-5, 1e-4)),
    WOOL(new SpringFabric(0.3, 80, 2, 3.5e-5, 2e-4)),
    DENIM(new SpringFabric(0.45, 250, 15, 1.8e-4, 1e-4)),
    LEATHER(new SpringFabric(0.9, 600, 150, 1e-3, 1.5e-4));

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final SpringFabric fabric;

    Preset(SpringFabric fabric) {
      this.fabric = fabric;
    }

    public SpringFabric fabric() {
      return fabric;
    }

    /** Returns the name that a scene file uses. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * A straight spring at its rest length doesn't resist a slight bend. But the energy of a hinge,
   * κ/2 |a - 2b + c|², is exactly that of three springs of no rest length: 2κ from a to b and from
   * b to c, and -κ from a to c. A link is in two hinges, except at the rim; the kernels see to
   * that.
   */
  @Override
  public GridSprings springs(double spacing) {
    double mass = density * spacing * spacing;
    double hinge = bend / (spacing * spacing) / mass;
    double thread = stretch / mass;
    double diagonal = shear / mass;
    return new GridSprings(
        new Spring(thread + 4 * hinge, thread * spacing, thread * damping),
        Spring.of(diagonal, Math.sqrt(2) * spacing, diagonal * damping),
        new Spring(-hinge, 0, 0));
  }
}
