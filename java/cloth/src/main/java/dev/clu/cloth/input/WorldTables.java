package dev.clu.cloth.input;

import dev.clu.cloth.geometry.Rotation;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Collider;
import dev.clu.cloth.scene.Solid;
import dev.clu.cloth.scene.Wind;
import dev.clu.cloth.scene.World;
import java.util.List;
import java.util.stream.Stream;

/** Reads {@code [world]}, {@code [wind]} and the {@code [[collider]]}s of a scene file. */
final class WorldTables {
  private static final double MAX_WIND = 300;
  private static final double LEAST_SIZE = 1e-6;

  private WorldTables() {}

  static World read(Table scene, Meshes meshes) {
    Table world = scene.table("world").allowing("gravity", "drag", "contact");
    List<Table> colliders = scene.tables("collider");
    if (colliders.size() > Collider.MAX_COUNT) {
      throw scene.mistake(
          "collider",
          "is given " + colliders.size() + " times, and the limit is " + Collider.MAX_COUNT);
    }
    return new World(
        world.vector("gravity", World.GRAVITY),
        world.number("drag", 0, 1000, scene.has("wind") ? 0 : 2),
        colliders.stream().map(collider -> collider(collider, meshes)).toList(),
        world.choice("contact", World.Contact.values(), World.Contact.SOLID),
        scene.has("wind") ? wind(scene.table("wind")) : null);
  }

  private static Wind wind(Table wind) {
    wind.allowing("velocity", "gusts", "build_up", "drag", "lift");
    return new Wind(
        wind.vector("velocity", -MAX_WIND, MAX_WIND, Wind.STILL.velocity()),
        wind.number("gusts", 0, 1, Wind.STILL.gusts()),
        wind.number("build_up", 0, 3600, Wind.STILL.buildUp()),
        wind.number("drag", 0, 10, Wind.STILL.drag()),
        wind.number("lift", 0, 10, Wind.STILL.lift()));
  }

  private static Collider collider(Table table, Meshes meshes) {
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
    String[] shapes = {"sphere", "capsule", "box", "plane", "mesh"};
    Solid solid =
        switch (table.choice("shape", shapes, "")) {
          case "sphere" -> sphere(allowing(table, "centre", "radius"));
          case "capsule" -> capsule(allowing(table, "from", "to", "radius"));
          case "box" -> box(allowing(table, "centre", "size", "rotation"));
          case "plane" -> plane(allowing(table, "point", "normal"));
          default -> body(allowing(table, "mesh", "scale", "rotation", "centre"), meshes);
        };
    return new Collider(
        solid, table.number("thickness", 0, 1, 0.001), table.number("friction", 0, 100, 0.5));
  }

  private static Table allowing(Table table, String... own) {
    return table.allowing(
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
    return new Solid.Plane(table.vector("point", Vec3.ZERO), normal.unit());
  }

  private static Solid body(Table table, Meshes meshes) {
    table.require("mesh");
    return new Solid.Body(meshes.placed(table).surface());
  }
}
