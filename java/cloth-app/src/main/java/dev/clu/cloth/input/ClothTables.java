package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.World;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads {@code [cloth]} of a scene file, or each of its {@code [[cloth]]}s. */
final class ClothTables {
  /**
   * The greatest thickness with self-collision, in particle spacings. In thicker cloth, each
   * particle would meet hundreds of others in every step.
   */
  private static final double THICKEST_LAYER = 16;

  /** A cloth with no pins yet, its table, and the direction of its warp if it is a mesh. */
  record Entry(ClothSpec cloth, Table table, String name, Vec3 grain) {}

  private ClothTables() {}

  /**
   * Reads the cloths.
   *
   * @param size replaces that of each sheet
   * @param mesh is dropped on the world. It replaces the shape of the first cloth, and the other
   *     cloths
   */
  static List<Entry> read(
      Table scene, Meshes meshes, @Nullable Integer size, @Nullable Path mesh, World world) {
    if (scene.hasList("cloth") && !scene.isVersion2()) {
      throw scene.mistake(
          "cloth",
          "must be a table, such as [cloth]; several need 'version = 2' at the top of the file");
    }
    List<Table> tables =
        scene.hasList("cloth") ? scene.tables("cloth") : List.of(scene.table("cloth"));
    if (tables.isEmpty() || tables.size() > Scene.MAX_CLOTHS) {
      throw scene.mistake("cloth", "must be given 1 to " + Scene.MAX_CLOTHS + " times");
    } else if (size != null
        && (mesh != null || tables.stream().allMatch(table -> table.has("mesh")))) {
      throw new Failure("a mesh has the particles that it was made with, so it takes no --size");
    }
    Model dropped = mesh == null ? null : meshes.dropped(mesh, world);
    List<Entry> entries = new ArrayList<>();
    for (Table table : dropped != null ? tables.subList(0, 1) : tables) {
      table.allowing(
          List.of("name", "material", "grain", "pattern"),
          "width",
          "length",
          "size",
          "ripple",
          "tiled",
          "mesh",
          "scale",
          "centre",
          "rotation",
          "velocity",
          "thickness",
          "self_collision",
          "friction",
          "tear",
          "colour");
      String name = Objects.requireNonNullElse(table.text("name"), "cloth" + (entries.size() + 1));
      if (entries.stream().anyMatch(entry -> entry.name.equals(name))) {
        throw table.mistake("name", "is that of an earlier cloth");
      }
      entries.add(entry(scene, table, name, meshes, size, dropped));
    }
    return entries;
  }

  private static Entry entry(
      Table scene,
      Table table,
      String name,
      Meshes meshes,
      @Nullable Integer size,
      @Nullable Model dropped) {
    if (dropped == null && table.has("pattern")) {
      return new Entry(cloth(scene, table, ShapeTables.pattern(table, size)), table, name, Vec3.UP);
    } else if (dropped == null && !table.has("mesh")) {
      int own = ShapeTables.ownSize(table);
      return new Entry(
          cloth(scene, table, ShapeTables.sheet(table, size != null ? size : own)),
          table,
          name,
          Vec3.Z);
    }
    scene.forbid("is for a sheet; a mesh takes [material]", "springs");
    if (dropped != null) {
      return new Entry(
          cloth(scene, table, Garment.of(dropped, List.of())),
          table,
          name,
          Cloth.usualGrain(dropped.surface()));
    }
    ShapeTables.requireMeshKeys(table);
    Meshes.Placed placed = meshes.placed(table);
    Vec3 grain = table.vector("grain", Cloth.usualGrain(placed.unplaced().surface()));
    if (grain.length() == 0) {
      throw table.mistake("grain", "must have a direction, but is zero");
    }
    Vec3 turned = Rotation.ofDegrees(table.vector("rotation", Vec3.ZERO)).apply(grain);
    return new Entry(
        cloth(scene, table, Garment.of(placed.model(), List.of())), table, name, turned);
  }

  private static ClothSpec cloth(Table scene, Table cloth, Shape shape) {
    double thickness = cloth.number("thickness", 0, 1, 0.002);
    double friction = cloth.number("friction", 0, 100, 0.4);
    boolean selfCollision = cloth.flag("self_collision", false);
    if (selfCollision && thickness > THICKEST_LAYER * shape.spacing()) {
      throw cloth.mistake(
          "thickness",
          String.format(
              Locale.ROOT,
              "can be at most %.3g with self-collision at this resolution, but is %s",
              THICKEST_LAYER * shape.spacing(),
              thickness));
    }
    String colour = cloth.text("colour");
    if (colour != null && !colour.matches("#\\p{XDigit}{6}")) {
      throw cloth.mistake("colour", "must be like \"#c0392b\", but is \"" + colour + "\"");
    }
    return new ClothSpec(
        shape,
        MaterialTables.read(scene, cloth, shape.spacing()),
        thickness,
        selfCollision ? friction : null,
        cloth.number("tear", 0.01, 10, Double.POSITIVE_INFINITY),
        cloth.vector("velocity", Vec3.ZERO),
        colour != null ? Integer.decode(colour) : null);
  }
}
