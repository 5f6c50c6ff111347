package dev.clu.cloth.solver;

import static java.util.Objects.requireNonNull;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.DistanceField;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.particles.PackedSolid;
import dev.clu.cloth.particles.PackedSolid.Kind;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.World;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A scene's colliders, in the form that kernels/cloth/colliders.cl takes. */
final class Obstacles {
  /** The most and the fewest cells along the longest side of a mesh's distance field. */
  private static final int FINEST_FIELD = 160;

  private static final int COARSEST_FIELD = 32;

  /** The cells beyond a mesh's margin for which its field has true distances. */
  private static final int FIELD_REACH = 3;

  /**
   * The speed in m/s at which cloth must be able to slide over a mesh. One step there moves it no
   * further than the mesh's margin, so this limits the step.
   */
  private static final double SLIDING_SPEED = 10;

  final @Nullable CLBuffer<PackedSolid[]> colliders;
  final @Nullable CLBuffer<float[]> distances;

  private final ClothSpec cloth;
  private final double thinnest;
  private final Map<Kind, List<PackedSolid>> byKind = new EnumMap<>(Kind.class);
  private final List<float[]> fields = new ArrayList<>();
  private int fieldFloats;
  private double longestStep = Double.POSITIVE_INFINITY;

  Obstacles(Workspace workspace, SceneSpec scene) {
    cloth = scene.cloth();
    // A collider that is thinner than the gaps between particles would slice through the cloth.
    thinnest = scene.world().contact() == World.Contact.SOLID ? cloth.shape().gap() : 0;
    Stream.of(Kind.values()).forEach(kind -> byKind.put(kind, new ArrayList<>()));
    scene.world().colliders().forEach(this::add);
    PackedSolid[] all = byKind.values().stream().flatMap(List::stream).toArray(PackedSolid[]::new);
    colliders = all.length > 0 ? workspace.structs(all) : null;
    distances = fields.isEmpty() ? null : join(workspace);
  }

  /** Returns the build options that count them. */
  Map<String, Integer> counts() {
    return byKind.entrySet().stream()
        .collect(
            Collectors.toMap(entry -> entry.getKey().name(), entry -> entry.getValue().size()));
  }

  double longestStep() {
    return longestStep;
  }

  private void add(Collider collider) {
    double skin = collider.thickness() + cloth.thickness() / 2;
    if (collider.solid() instanceof Solid.Body body) {
      addField(body.mesh(), skin, (float) collider.friction());
    } else {
      Kind kind = Kind.of(collider.solid());
      requireNonNull(byKind.get(kind)).add(PackedSolid.of(collider, skin, thinnest));
    }
  }

  /**
   * Adds a mesh collider as a distance field. Its margin is at least one cell, which also covers
   * parts of the mesh that are thinner than a cell.
   */
  private void addField(TriangleMesh mesh, double skin, float friction) {
    double across = mesh.bounds().longestSide();
    double margin =
        Math.max(
            Math.max(skin, across / FINEST_FIELD),
            Math.min(thinnest * 0.6, across / COARSEST_FIELD));
    double cell = Math.max(across / FINEST_FIELD, margin / 2);
    DistanceField field = new DistanceField(mesh, cell, margin + FIELD_REACH * cell);
    requireNonNull(byKind.get(Kind.FIELDS))
        .add(
            new PackedSolid(
                field.origin().toFloats(),
                (float) margin,
                new float[3],
                friction,
                new float[9],
                (float) (1 / cell),
                field.counts(),
                fieldFloats));
    fields.add(field.distances());
    fieldFloats += field.distances().length;
    longestStep = Math.min(longestStep, margin / SLIDING_SPEED);
  }

  private CLBuffer<float[]> join(Workspace workspace) {
    CLBuffer<float[]> joined = workspace.floats(fieldFloats);
    long offset = 0;
    for (float[] field : fields) {
      joined.write(offset, field, 0, field.length);
      offset += field.length;
    }
    fields.clear();
    return joined;
  }
}
