package dev.clu.cloth.scene;

import dev.clu.cloth.model.Fabric;
import java.util.Locale;

/** A material of version 2, which the library simulates. */
public record Woven(Fabric fabric) implements Material {
  /** The library's fabrics, by the names that a scene file uses. */
  public enum Preset {
    SILK(Fabric.SILK),
    COTTON(Fabric.COTTON),
    WOOL(Fabric.WOOL),
    DENIM(Fabric.DENIM),
    LEATHER(Fabric.LEATHER),
    POLYESTER(Fabric.POLYESTER),
    KNIT(Fabric.KNIT);

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers.
    private final Fabric fabric;

    Preset(Fabric fabric) {
      this.fabric = fabric;
    }

    public Fabric fabric() {
      return fabric;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
