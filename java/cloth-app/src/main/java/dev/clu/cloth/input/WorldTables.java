package dev.clu.cloth.input;

import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.World;
import java.util.List;

/** Reads {@code [world]} and {@code [wind]} of a scene file. */
final class WorldTables {
  private static final double MAX_WIND = 300;

  private WorldTables() {}

  static World read(Table scene, List<Collider> colliders) {
    Table world = scene.table("world").allowing("gravity", "drag", "contact");
    if (scene.isVersion2()) {
      world.forbid("is only for version 1", "contact");
    }
    double usualDrag = scene.isVersion2() ? Scene.USUAL_DRAG : 2;
    return new World(
        world.vector("gravity", Scene.USUAL_GRAVITY),
        world.number("drag", 0, 1000, scene.has("wind") ? 0 : usualDrag),
        colliders,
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
}
