package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Bounds;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.World;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/** Makes a scene of a file's tables. docs/scenes.md describes them. */
final class SceneTables {
  private static final int FORMAT_VERSION = 1;
  private static final double DEFAULT_YAW = 32;
  private static final double DEFAULT_PITCH = 21;

  /**
   * The greatest thickness with self-collision, in particle spacings. In thicker cloth, each
   * particle would meet hundreds of others in every step.
   */
  private static final double THICKEST_LAYER = 16;

  private SceneTables() {}

  /**
   * Reads a scene.
   *
   * @param size replaces that of the file's sheet
   * @param mesh replaces the file's sheet or mesh, and its pins
   */
  static Scene read(Table scene, Meshes meshes, @Nullable Integer size, @Nullable Path mesh) {
    if (scene.integer("version", 1, Integer.MAX_VALUE, FORMAT_VERSION) > FORMAT_VERSION) {
      throw scene.mistake(
          "version", "is newer than " + FORMAT_VERSION + ", the last that this program reads");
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
    Table cloth =
        scene
            .table("cloth")
            .allowing(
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
    World world = WorldTables.read(scene, meshes);
    Shape shape;
    if (mesh == null && !cloth.has("mesh")) {
      int own = ShapeTables.ownSize(cloth);
      shape = ShapeTables.sheet(cloth, scene.tables("pin"), size != null ? size : own);
    } else if (size != null) {
      throw new Failure("a mesh has the particles that it was made with, so it takes no --size");
    } else {
      scene.forbid("is for a sheet; a mesh takes [material]", "springs");
      shape =
          mesh != null
              ? Garment.of(meshes.dropped(mesh, world), List.of())
              : ShapeTables.garment(cloth, scene.tables("pin"), meshes);
    }
    return new Scene(
        cloth(
            cloth,
            shape,
            scene.has("springs")
                ? springs(scene, shape.spacing())
                : fabric(scene.table("material"))),
        world,
        fixedTiming(scene.table("springs"), cloth, size),
        view(scene.table("camera"), mesh != null, shape, world),
        scene.integer("frames", 0, Integer.MAX_VALUE, 180));
  }

  private static Cloth cloth(Table cloth, Shape shape, Material material) {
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
    return new Cloth(
        shape,
        material,
        thickness,
        selfCollision ? friction : null,
        cloth.number("tear", 0.01, 10, Double.POSITIVE_INFINITY),
        cloth.vector("velocity", Vec3.ZERO),
        colour != null ? Integer.decode(colour) : null);
  }

  private static Fabric fabric(Table material) {
    material.allowing("preset", "density", "stretch", "shear", "bend", "damping");
    Fabric preset =
        material.choice("preset", Fabric.Preset.values(), Fabric.Preset.COTTON).fabric();
    return new Fabric(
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

  /** Reads the camera's view, which by default shows the cloth, the colliders and the floor. */
  private static Scene.View view(Table camera, boolean isOtherCloth, Shape shape, World world) {
    camera.allowing("target", "radius", "yaw", "pitch");
    Bounds all = shape.bounds().union(world.bounds());
    Vec3 ground =
        new Vec3(
            all.centre().x(),
            world.floor().map(floor -> floor.point().y()).orElse(all.min().y()),
            all.centre().z());
    Bounds shown = all.union(new Bounds(ground, ground));
    double fitted = 0.45 * shown.size().length();
    // Cloth spends most of its time low down.
    Vec3 middle = shown.centre().minus(Vec3.UP.times(shown.size().y() / 6));
    Vec3 target = camera.vector("target", middle);
    double radius = camera.number("radius", 1e-3, Table.MAX_COORDINATE, fitted);
    return new Scene.View(
        isOtherCloth ? middle : target,
        isOtherCloth ? fitted : radius,
        Math.toRadians(camera.number("yaw", -360, 360, DEFAULT_YAW)),
        Math.toRadians(camera.number("pitch", 0, 85, DEFAULT_PITCH)));
  }
}
