package dev.clu.cloth.model;

/**
 * A woven material, in units that mean the same on any mesh.
 *
 * @param density in kg/m²
 * @param warp the force for each metre of width that would double the length along the warp, in N/m
 * @param weft the same across it
 * @param shear the same for a radian between warp and weft, in N/m
 * @param bend the moment for each metre of width at a curvature of 1/m, in N·m
 * @param damping the seconds by which a strain lags its force. A solver may use less, on vibrations
 *     that are too fast to see.
 */
public record Fabric(
    double density, double warp, double weft, double shear, double bend, double damping) {
  /** Light, with the stiffness for its weight of {@link #POLYESTER}. */
  public static final Fabric SILK = new Fabric(0.06, 940, 950, 9, 1.3e-6, 1e-3);

  /** A trouser cloth, whose weight, stretch and shear were measured. */
  public static final Fabric COTTON = new Fabric(0.22, 2017, 2035, 105, 2e-5, 1e-3);

  /** A suiting, which stretches as {@link #COTTON} does and drapes more softly. */
  public static final Fabric WOOL = new Fabric(0.26, 2017, 2035, 50, 1.7e-5, 1e-3);

  /** Measured in all but its damping. */
  public static final Fabric DENIM = new Fabric(0.324, 1014, 205, 53, 8e-5, 1e-3);

  /** The same in every direction; plausible, and not measured. */
  public static final Fabric LEATHER = new Fabric(0.9, 8000, 8000, 4000, 1e-3, 1e-3);

  /** A tablecloth, whose weight, stretch and shear were measured. */
  public static final Fabric POLYESTER = new Fabric(0.128, 2002, 2027, 19, 7e-6, 1e-3);

  /** A T-shirt's jersey, measured in all but its damping. */
  public static final Fabric KNIT = new Fabric(0.187, 34, 17, 37, 2e-5, 1e-3);

  /** Checks the values. */
  public Fabric {
    Checks.range("density", density, 1e-4, 1000);
    Checks.range("warp", warp, 1e-3, 1e8);
    Checks.range("weft", weft, 1e-3, 1e8);
    Checks.range("shear", shear, 0, 1e8);
    Checks.range("bend", bend, 0, 1000);
    Checks.range("damping", damping, 0, 1);
  }

  /** Returns it with another density. */
  public Fabric withDensity(double other) {
    return new Fabric(other, warp, weft, shear, bend, damping);
  }

  /** Returns it with other stiffnesses in its own plane. */
  public Fabric withStiffness(double otherWarp, double otherWeft, double otherShear) {
    return new Fabric(density, otherWarp, otherWeft, otherShear, bend, damping);
  }

  /** Returns it with another stiffness against bending. */
  public Fabric withBend(double other) {
    return new Fabric(density, warp, weft, shear, other, damping);
  }

  /** Returns it with another damping. */
  public Fabric withDamping(double other) {
    return new Fabric(density, warp, weft, shear, bend, other);
  }
}
