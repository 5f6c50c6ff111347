package dev.clu.cloth.input;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Seam;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Script;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Track;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.scene.Woven;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Puts a scene of version 2 into the library's terms. */
final class ScriptTables {
  /** A {@code [[pin]]}, with the index of its cloth and the particles that it holds. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record PinEntry(Table table, int cloth, int[] particles) {}

  private ScriptTables() {}

  static Script read(
      Table scene,
      List<ClothTables.Entry> entries,
      List<PinEntry> pinEntries,
      List<ColliderTables.Entry> colliders,
      World world) {
    long particles = entries.stream().mapToLong(entry -> entry.cloth().shape().particles()).sum();
    if (particles > Scene.MAX_PARTICLES) {
      throw scene.mistake(
          "cloth",
          "has " + particles + " particles, and the limit in version 2 is " + Scene.MAX_PARTICLES);
    }
    List<Cloth> cloths =
        entries.stream().map(entry -> scene.checking("cloth", () -> cloth(entry))).toList();
    List<ColliderTables.Entry> named =
        colliders.stream().filter(entry -> entry.name() != null).toList();
    List<Pin> pins = new ArrayList<>();
    List<Track> pinTracks = new ArrayList<>();
    for (PinEntry entry : pinEntries) {
      Collider follows = null;
      if (entry.table.has("follow")) {
        entry.table.forbid("can't be used with 'follow'; give the keys to the collider", "keys");
        follows =
            named
                .get(
                    entry.table.indexOf(
                        "follow", named.stream().map(ColliderTables.Entry::name).toList()))
                .collider();
      }
      if (entry.particles.length == 0) {
        throw entry.table.mistake(
            entry.table.has("group") ? "group" : "vertices", "has no vertex that is in a face");
      }
      pins.add(
          new Pin(
              cloths.get(entry.cloth), Arrays.stream(entry.particles).boxed().toList(), follows));
      pinTracks.add(new Track(KeyTables.read(entry.table), null));
    }
    Scene start =
        Scene.of(cloths.toArray(Cloth[]::new))
            .withColliders(world.colliders().toArray(Collider[]::new))
            .withPins(pins.toArray(Pin[]::new))
            .withSeams(seams(entries, cloths).toArray(Seam[]::new))
            .withGravity(world.gravity())
            .withDrag(world.drag())
            .withWind(world.wind());
    return new Script(
        entries.stream()
            .map(entry -> entry.cloth().selfFriction())
            .filter(Objects::nonNull)
            .findFirst()
            .map(start::withSelfCollision)
            .orElse(start),
        entries.stream().map(ClothTables.Entry::name).toList(),
        colliders.stream().map(ColliderTables.Entry::track).toList(),
        pinTracks);
  }

  /** Returns a seam of each mesh's loose edges. */
  private static List<Seam> seams(List<ClothTables.Entry> entries, List<Cloth> cloths) {
    List<Seam> seams = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i).cloth().shape() instanceof Garment garment) {
        List<int[]> edges = entries.get(i).table().checking("mesh", garment.model()::looseEdges);
        if (!edges.isEmpty()) {
          seams.add(
              new Seam(
                  cloths.get(i),
                  edges.stream().map(edge -> edge[0]).toList(),
                  cloths.get(i),
                  edges.stream().map(edge -> edge[1]).toList()));
        }
      }
    }
    return seams;
  }

  private static Cloth cloth(ClothTables.Entry entry) {
    ClothSpec spec = entry.cloth();
    Fabric fabric = ((Woven) spec.material()).fabric();
    TriangleMesh rest;
    if (spec.shape() instanceof Sheet sheet) {
      // A ripple is only where a sheet starts. At rest it is flat.
      Vec3 across = Vec3.X.times(sheet.spacing() * (sheet.columns() - 1));
      Vec3 down = Vec3.Z.times(sheet.spacing() * (sheet.rows() - 1));
      rest = Cloth.sheet(Vec3.ZERO, across, down, sheet.columns(), sheet.rows(), fabric).rest();
    } else {
      rest = ((Garment) spec.shape()).model().surface();
    }
    return Cloth.of(rest, fabric)
        .withStart(Vec3.pack(rest.vertexCount(), spec.shape()::start))
        .withGrain(entry.grain())
        .withThickness(spec.thickness())
        .withVelocity(spec.velocity())
        .withTearStrain(spec.tearStrain());
  }
}
