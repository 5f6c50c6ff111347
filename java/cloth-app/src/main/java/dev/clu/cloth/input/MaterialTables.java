package dev.clu.cloth.input;

import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.Woven;
import java.util.List;
import java.util.function.DoubleFunction;

/** Reads {@code [material]} and {@code [springs]} of a scene file. */
final class MaterialTables {
  private MaterialTables() {}

  /** Returns the material of a cloth, which in version 2 may change the scene's. */
  static Material read(Table scene, Table cloth, double spacing) {
    if (scene.isVersion2()) {
      return woven(cloth.table("material"), woven(scene.table("material"), Fabric.COTTON).fabric());
    }
    return scene.has("springs") ? springs(scene, spacing) : fabric(scene.table("material"));
  }

  private static Woven woven(Table material, Fabric base) {
    material.allowing("preset", "density", "stretch", "warp", "weft", "shear", "bend", "damping");
    Fabric preset =
        material.has("preset")
            ? material.choice("preset", Woven.Preset.values(), Woven.Preset.COTTON).fabric()
            : base;
    return new Woven(
        new Fabric(
            material.number("density", 1e-4, 1000, preset.density()),
            material.number(
                "warp", 1e-3, 1e8, material.number("stretch", 1e-3, 1e8, preset.warp())),
            material.number(
                "weft", 1e-3, 1e8, material.number("stretch", 1e-3, 1e8, preset.weft())),
            material.number("shear", 0, 1e8, preset.shear()),
            material.number("bend", 0, 1000, preset.bend()),
            material.number("damping", 0, 1, preset.damping())));
  }

  private static SpringFabric fabric(Table material) {
    material.allowing(
        List.of("warp", "weft"), "preset", "density", "stretch", "shear", "bend", "damping");
    SpringFabric preset =
        material
            .choice("preset", SpringFabric.Preset.values(), SpringFabric.Preset.COTTON)
            .fabric();
    return new SpringFabric(
        material.number("density", 1e-4, 1000, preset.density()),
        material.number("stretch", 1e-3, 1e8, preset.stretch()),
        material.number("shear", 0, 1e8, preset.shear()),
        material.number("bend", 0, 1000, preset.bend()),
        material.number("damping", 0, 1, preset.damping()));
  }

  private static GridSprings springs(Table scene, double spacing) {
    scene.forbid("can't be used with [springs], which have no physical units", "material", "wind");
    Table springs = scene.table("springs").allowing("stiffness", "dashpot", "step");
    springs.require("stiffness");
    double stiffness = springs.number("stiffness", 0, 1e9, 0);
    double damping = springs.number("dashpot", 0, 1e9, 0) * spacing;
    DoubleFunction<Spring> ofLength = rest -> Spring.of(stiffness / rest, rest, damping);
    return new GridSprings(
        ofLength.apply(spacing),
        ofLength.apply(Math.sqrt(2) * spacing),
        ofLength.apply(2 * spacing));
  }
}
