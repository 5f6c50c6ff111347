package dev.clu.cloth;

import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.solver.SpringSolver;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small scenes with known answers. */
public final class TestScenes {
  public static final Collider FLOOR = collider(new Solid.Plane(Vec3.ZERO, Vec3.UP));

  private TestScenes() {}

  public static SceneSpec builtIn(String name, int size) {
    return SceneFile.find(name, warning -> {}).scene(size);
  }

  /** Returns the text of a built-in scene's counterpart for the spring solver. */
  public static String springsText(String name) {
    try (InputStream in =
        TestScenes.class.getResourceAsStream("/format-1/scenes/" + name + ".toml")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static SceneSpec springs(String name, Integer size) {
    return SceneFile.parse(name, springsText(name), Path.of(""), warning -> {}).scene(size);
  }

  public static SceneSpec parse(String toml) {
    return parse(toml, Path.of(""));
  }

  public static SceneSpec parse(String toml, Path folder) {
    return SceneFile.parse("test.toml", toml, folder, warning -> {}).scene(null);
  }

  public static SpringSolver start(SceneSpec scene) {
    return new SpringSolver(TestDevice.get(), scene);
  }

  /** Returns where the particles are after so many frames. */
  public static float[] run(SceneSpec scene, int frames) {
    try (SpringSolver solver = start(scene)) {
      solver.step(frames * solver.timing().stepsPerFrame());
      solver.requireFinite();
      return solver.positions();
    }
  }

  /** Returns a sheet whose spacing is too small to matter to colliders. */
  public static Sheet sheet(int size, Sheet.Placement placement, Integer... pins) {
    return new Sheet(size, size, 1e-9, placement, List.of(pins));
  }

  /** Returns a level sheet that is {@code width} across, around {@code centre}. */
  public static Sheet level(int size, double width, Vec3 centre) {
    double spacing = width / (size - 1);
    Vec3 corner = centre.minus(new Vec3(width / 2, 0, width / 2));
    return new Sheet(
        size,
        size,
        spacing,
        (column, row) -> corner.plus(new Vec3(column, 0, row).times(spacing)),
        List.of());
  }

  /** Returns springs that are all at rest in a flat sheet, and all have the same rate. */
  public static GridSprings equalSprings(double spacing, double rate, double damping) {
    return new GridSprings(
        Spring.of(rate, spacing, damping),
        Spring.of(rate, Math.sqrt(2) * spacing, damping),
        Spring.of(rate, 2 * spacing, damping));
  }

  public static Collider collider(Solid solid) {
    return new Collider(solid, 0, 0.5);
  }

  /** Returns a world with no air. */
  public static World world(Vec3 gravity, Collider... colliders) {
    return new World(gravity, 0, List.of(colliders), World.Contact.SOLID, null);
  }

  /** Returns a scene with a given step, of which each is a frame. */
  public static SceneSpec of(Shape shape, Material material, World world, double step) {
    ClothSpec cloth =
        new ClothSpec(shape, material, 0, null, Double.POSITIVE_INFINITY, Vec3.ZERO, null);
    return new SceneSpec(
        cloth, world, new Timing(step, 1), new SceneSpec.View(Vec3.ZERO, 0.5, 0, 0), 1);
  }

  public static Stream<Vec3> particles(float[] values) {
    return IntStream.range(0, values.length / 3).mapToObj(index -> Vec3.at(values, index));
  }

  /**
   * Returns the OBJ text of a grid of quads, with vertex (i, j) at index {@code j * columns + i}.
   */
  public static String gridObj(int columns, int rows, Sheet.Placement placement) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < columns * rows; i++) {
      Vec3 p = placement.at(i % columns, i / columns);
      text.append("v " + p.x() + " " + p.y() + " " + p.z() + "\n");
    }
    for (int i = 1; i < columns * (rows - 1); i++) {
      if (i % columns != 0) {
        text.append(
            "f " + i + " " + (i + columns) + " " + (i + columns + 1) + " " + (i + 1) + "\n");
      }
    }
    return text.toString();
  }

  /** Returns the OBJ text of a ring that lies level around the origin, with a seam each way. */
  public static String torusObj(double ring, double tube) {
    return gridObj(
        49,
        25,
        (i, j) -> {
          double around = 2 * Math.PI * (i % 48) / 48;
          double through = 2 * Math.PI * (j % 24) / 24;
          double radius = ring + tube * Math.cos(through);
          return new Vec3(
              radius * Math.cos(around), tube * Math.sin(through), radius * Math.sin(around));
        });
  }
}
