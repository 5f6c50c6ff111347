package dev.clu.cloth.input;

import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Track;
import dev.clu.cloth.scene.World;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes a scene of a file's tables. docs/scenes.md describes them. */
final class SceneTables {
  private static final int FORMAT_VERSION = 2;

  private SceneTables() {}

  /**
   * Reads a scene.
   *
   * @param size replaces that of the file's sheets
   * @param mesh replaces the file's cloths, and their pins
   */
  static SceneSpec read(Table scene, Meshes meshes, @Nullable Integer size, @Nullable Path mesh) {
    if (scene.integer("version", 1, Integer.MAX_VALUE, 1) > FORMAT_VERSION) {
      throw scene.mistake(
          "version", "is newer than " + FORMAT_VERSION + ", the last that this program reads");
    } else if (scene.isVersion2()) {
      scene.forbid("is only for version 1; version 2 takes [material]", "springs");
    }
    scene.allowing(
        "version",
        "frames",
        "cloth",
        "material",
        "springs",
        "pin",
        "collider",
        "world",
        "wind",
        "camera");
    List<ColliderTables.Entry> colliders = ColliderTables.read(scene, meshes);
    World world =
        WorldTables.read(scene, colliders.stream().map(ColliderTables.Entry::collider).toList());
    List<ClothTables.Entry> entries = ClothTables.read(scene, meshes, size, mesh, world);
    List<ScriptTables.PinEntry> pins = mesh == null ? pins(scene, entries) : List.of();
    List<BitSet> pinned = entries.stream().map(entry -> new BitSet()).toList();
    pins.forEach(pin -> Arrays.stream(pin.particles()).forEach(pinned.get(pin.cloth())::set));
    List<ClothSpec> cloths =
        IntStream.range(0, entries.size())
            .mapToObj(i -> entries.get(i).cloth().withPins(pinned.get(i).stream().boxed().toList()))
            .toList();
    int frames = scene.integer("frames", 0, Integer.MAX_VALUE, 180);
    List<Track> tracks = colliders.stream().map(ColliderTables.Entry::track).toList();
    return new SceneSpec(
        cloths,
        world,
        scene.isVersion2() ? ScriptTables.read(scene, entries, pins, colliders, world) : null,
        fixedTiming(scene.table("springs"), entries.get(0).table(), size),
        scene.checking(
            "camera",
            () ->
                CameraTable.read(
                    scene.table("camera"), mesh != null, cloths, world, tracks, frames)),
        frames);
  }

  private static List<ScriptTables.PinEntry> pins(Table scene, List<ClothTables.Entry> cloths) {
    List<String> names = cloths.stream().map(ClothTables.Entry::name).toList();
    PinTables reader = new PinTables();
    List<ScriptTables.PinEntry> pins = new ArrayList<>();
    for (Table pin : scene.tables("pin")) {
      int cloth =
          scene.isVersion2() && (cloths.size() > 1 || pin.has("cloth"))
              ? pin.indexOf("cloth", names)
              : 0;
      pins.add(
          new ScriptTables.PinEntry(
              pin, cloth, reader.read(pin, cloths.get(cloth).cloth().shape()).stream().toArray()));
    }
    return pins;
  }

  /**
   * Returns the file's fixed step, shortened in proportion for a finer sheet. Returns null if there
   * is none, or if the sheet is coarser, where that step would be unstable.
   */
  private static @Nullable Timing fixedTiming(Table springs, Table cloth, @Nullable Integer size) {
    double step =
        springs.number("step", Timing.FRAME / Timing.MAX_STEPS_PER_FRAME, Timing.FRAME, 0);
    double fineness = size == null ? 1 : (double) size / ShapeTables.ownSize(cloth);
    return step > 0 && fineness >= 1 ? Timing.fixed(step / fineness) : null;
  }
}
