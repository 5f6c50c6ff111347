package dev.clu.cloth.input;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.scene.Woven;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a scene file again, with what the user has changed in the window. */
final class TunedScene {
  private TunedScene() {}

  static String text(
      Table file,
      Meshes meshes,
      @Nullable Path mesh,
      SceneSpec playing,
      @Nullable Integer size,
      Path folder) {
    TomlText.Section scene = TomlText.Section.of(file.values());
    List<TomlText.Section> cloths =
        file.hasList("cloth") ? scene.list("cloth") : List.of(scene.table("cloth"));
    for (TomlText.Section part :
        Stream.concat(cloths.stream(), scene.list("collider").stream()).toList()) {
      for (String key : List.of("mesh", "cache")) {
        part.entries.computeIfPresent(
            key, (same, name) -> pathFrom(folder, meshes.resolve((String) name)));
      }
    }
    if (size != null) {
      cloths.stream()
          .filter(cloth -> !cloth.entries.containsKey("mesh"))
          .forEach(cloth -> cloth.entries.put("size", size));
    }
    TomlText.Section first = cloths.get(0);
    if (mesh != null) {
      Stream.of("width", "length", "size", "ripple", "tiled", "rotation", "grain", "pattern")
          .forEach(first.entries::remove);
      Bounds placed = playing.shape().bounds();
      first.entries.put("mesh", pathFrom(folder, mesh));
      first.entries.put(
          "scale", placed.longestSide() / meshes.read(mesh).surface().bounds().longestSide());
      first.entries.put("centre", placed.centre());
      scene.entries.put("cloth", first);
      scene.entries.remove("pin");
      Stream.of("target", "radius").forEach(scene.table("camera").entries::remove);
    }
    putMaterial(
        cloths.size() > 1 || first.entries.containsKey("material") ? first : scene,
        playing.cloth().material());
    putWind(scene, playing.world());
    return TomlText.of(scene);
  }

  private static String pathFrom(Path folder, Path file) {
    Path whole = file.toAbsolutePath().normalize();
    Path base = folder.toAbsolutePath().normalize();
    return (Objects.equals(base.getRoot(), whole.getRoot()) ? base.relativize(whole) : whole)
        .toString();
  }

  private static void putMaterial(TomlText.Section owner, Material material) {
    if (material instanceof Woven woven) {
      Fabric fabric = woven.fabric();
      owner
          .replace("material")
          .put("density", fabric.density())
          .put("warp", fabric.warp())
          .put("weft", fabric.weft())
          .put("shear", fabric.shear())
          .put("bend", fabric.bend())
          .put("damping", fabric.damping());
    } else if (material instanceof SpringFabric fabric) {
      owner
          .replace("material")
          .put("density", fabric.density())
          .put("stretch", fabric.stretch())
          .put("shear", fabric.shear())
          .put("bend", fabric.bend())
          .put("damping", fabric.damping());
    }
  }

  private static void putWind(TomlText.Section scene, World world) {
    Wind wind = world.wind();
    if (wind != null) {
      scene
          .replace("wind")
          .put("velocity", wind.velocity())
          .put("gusts", wind.gusts())
          .put("build_up", wind.buildUp())
          .put("drag", wind.drag())
          .put("lift", wind.lift());
      // The default drag depends on whether there is a wind.
      scene.table("world").put("drag", world.drag());
    }
  }
}
