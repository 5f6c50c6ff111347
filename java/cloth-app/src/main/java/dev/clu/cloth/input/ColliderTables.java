package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Figure;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Track;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code [[collider]]}s of a scene file. */
final class ColliderTables {
  private static final double LEAST_SIZE = 1e-6;

  /** A collider, with its name if it has one, and what moves it. */
  record Entry(Collider collider, @Nullable String name, Track track) {}

  /** A solid at the start, and its vertices at any time if it changes shape. */
  private record Form(Solid solid, @Nullable DoubleFunction<float[]> vertices) {}

  private ColliderTables() {}

  static List<Entry> read(Table scene, Meshes meshes) {
    List<Table> tables = scene.tables("collider");
    if (tables.size() > Scene.MAX_COLLIDERS) {
      throw scene.mistake(
          "collider",
          "is given " + tables.size() + " times, and the limit is " + Scene.MAX_COLLIDERS);
    }
    Set<String> names = new HashSet<>();
    List<Entry> entries = new ArrayList<>();
    for (Table table : tables) {
      Form form = form(table, meshes);
      Collider collider =
          new Collider(
              form.solid,
              table.number("thickness", 0, 1, 0.001),
              table.number("friction", 0, 100, 0.5));
      String name = table.text("name");
      if (name != null && !names.add(name)) {
        throw table.mistake("name", "is that of an earlier collider");
      }
      entries.add(new Entry(collider, name, new Track(KeyTables.read(table), form.vertices)));
    }
    return entries;
  }

  private static Form form(Table table, Meshes meshes) {
    if (!table.has("shape")) {
      // A misspelt key is the better thing to point out.
      allowing(
              table,
              "centre",
              "radius",
              "from",
              "to",
              "size",
              "rotation",
              "point",
              "normal",
              "mesh",
              "scale")
          .require("shape");
    }
    String[] shapes = {"sphere", "capsule", "box", "plane", "mesh", "figure"};
    return switch (table.choice("shape", Arrays.copyOf(shapes, table.isVersion2() ? 6 : 5), "")) {
      case "sphere" -> new Form(sphere(allowing(table, "centre", "radius")), null);
      case "capsule" -> new Form(capsule(allowing(table, "from", "to", "radius")), null);
      case "box" -> new Form(box(allowing(table, "centre", "size", "rotation")), null);
      case "plane" -> new Form(plane(allowing(table, "point", "normal")), null);
      case "figure" -> figure(allowing(table, "speed", "circle"));
      default -> body(table, meshes);
    };
  }

  private static Table allowing(Table table, String... own) {
    return table.allowing(
        List.of("name", "keys"),
        Stream.concat(Stream.of("shape", "thickness", "friction"), Stream.of(own))
            .toArray(String[]::new));
  }

  private static Solid sphere(Table table) {
    return new Solid.Sphere(table.vector("centre", Vec3.ZERO), radius(table));
  }

  private static Solid capsule(Table table) {
    table.require("from", "to");
    return new Solid.Capsule(
        table.vector("from", Vec3.ZERO), table.vector("to", Vec3.ZERO), radius(table));
  }

  private static double radius(Table table) {
    table.require("radius");
    return table.number("radius", LEAST_SIZE, Table.MAX_COORDINATE, 0);
  }

  private static Solid box(Table table) {
    table.require("size");
    return new Solid.Box(
        table.vector("centre", Vec3.ZERO),
        table.vector("size", LEAST_SIZE, Table.MAX_COORDINATE, Vec3.ZERO),
        Rotation.ofDegrees(table.vector("rotation", Vec3.ZERO)));
  }

  private static Solid plane(Table table) {
    Vec3 normal = table.vector("normal", Vec3.UP);
    if (normal.length() < LEAST_SIZE) {
      throw table.mistake("normal", "must have a direction, but is zero");
    }
    return new Solid.Plane(table.vector("point", Vec3.ZERO), normal);
  }

  private static Form figure(Table table) {
    Figure figure =
        new Figure(table.number("speed", 0, 5, 1.1), table.number("circle", 0, 1000, 0));
    return new Form(new Solid.Body(figure.mesh()), figure::vertices);
  }

  private static Form body(Table table, Meshes meshes) {
    table.allowing(
        List.of("name", "keys", "cache", "fps", "loop"),
        "shape",
        "thickness",
        "friction",
        "mesh",
        "scale",
        "rotation",
        "centre");
    table.require("mesh");
    Meshes.Placed placed = meshes.placed(table);
    TriangleMesh surface = placed.model().surface();
    String name = table.text("cache");
    if (name == null) {
      table.forbid("is for a mesh with a 'cache'", "fps", "loop");
      return new Form(new Solid.Body(surface), null);
    }
    PointCacheFile cache;
    try {
      cache = meshes.cache(name, placed);
    } catch (Failure | InvalidPathException e) {
      throw table.mistake("cache", "can't be used: " + e.getMessage());
    }
    double fps = table.number("fps", 1e-3, 1e4, Timing.FRAMES_PER_SECOND);
    boolean loops = table.flag("loop", false);
    TriangleMesh first = surface.withVertices(cache.at(0, loops));
    Vec3 size = surface.bounds().size();
    if (first.bounds().size().distanceTo(size) > size.length() / 2) {
      meshes
          .warnings()
          .accept(
              name + " starts in quite another shape than its mesh; check its units and its axes");
    }
    return new Form(new Solid.Body(first), seconds -> cache.at(seconds * fps, loops));
  }
}
