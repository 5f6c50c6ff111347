package dev.clu.cloth.solver;

import static java.util.Objects.requireNonNull;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.DistanceField;
import dev.clu.cloth.geometry.Rotation;
import dev.clu.cloth.geometry.TriangleMesh;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Collider;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Solid;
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
  /** The kernels' names for how many there are of each kind, in the order that they are met. */
  private enum Kind {
    SPHERES,
    CAPSULES,
    BOXES,
    FIELDS,
    PLANES
  }

  /** The struct {@code Collider}. */
  @SuppressWarnings("ArrayRecordComponent") // It is only ever copied to the device.
  record Packed(
      @CLArray(3) float[] origin,
      float margin,
      @CLArray(3) float[] vector,
      float friction,
      @CLArray(9) float[] axes,
      float scale,
      @CLArray(3) int[] counts,
      int first) {}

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

  final @Nullable CLBuffer<Packed[]> colliders;
  final @Nullable CLBuffer<float[]> distances;

  private final Cloth cloth;
  private final double thinnest;
  private final Map<Kind, List<Packed>> byKind = new EnumMap<>(Kind.class);
  private final List<float[]> fields = new ArrayList<>();
  private int fieldFloats;
  private double longestStep = Double.POSITIVE_INFINITY;

  Obstacles(Workspace workspace, Scene scene) {
    cloth = scene.cloth();
    // A collider that is thinner than the gaps between particles would slice through the cloth.
    thinnest = scene.world().contact() == World.Contact.SOLID ? cloth.shape().gap() : 0;
    Stream.of(Kind.values()).forEach(kind -> byKind.put(kind, new ArrayList<>()));
    scene.world().colliders().forEach(this::add);
    Packed[] all = byKind.values().stream().flatMap(List::stream).toArray(Packed[]::new);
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
    float friction = (float) collider.friction();
    if (collider.solid() instanceof Solid.Sphere sphere) {
      double margin = Math.max(sphere.radius() + skin, thinnest);
      add(Kind.SPHERES, sphere.centre(), margin, Vec3.ZERO, Rotation.NONE, friction);
    } else if (collider.solid() instanceof Solid.Capsule capsule) {
      double margin = Math.max(capsule.radius() + skin, thinnest);
      add(
          Kind.CAPSULES,
          capsule.from(),
          margin,
          capsule.to().minus(capsule.from()),
          Rotation.NONE,
          friction);
    } else if (collider.solid() instanceof Solid.Box box) {
      // Cloth that is pulled over a sharp edge would catch on it, a row of particles at a time.
      double rounding = thinnest / 2;
      Vec3 core =
          box.size()
              .times(0.5)
              .minus(Vec3.all(rounding))
              .max(Vec3.all(Math.max(rounding - skin, 0)));
      add(Kind.BOXES, box.centre(), skin + rounding, core, box.rotation(), friction);
    } else if (collider.solid() instanceof Solid.Plane plane) {
      add(Kind.PLANES, plane.point(), skin, plane.normal(), Rotation.NONE, friction);
    } else if (collider.solid() instanceof Solid.Body body) {
      addField(body.mesh(), skin, friction);
    }
  }

  private void add(
      Kind kind, Vec3 origin, double margin, Vec3 vector, Rotation rotation, float friction) {
    float[] axes = TriangleMesh.pack(3, List.of(rotation.x(), rotation.y(), rotation.z())::get);
    float scale = (float) (1 / Math.max(vector.dot(vector), 1e-20));
    requireNonNull(byKind.get(kind))
        .add(
            new Packed(
                origin.toFloats(),
                (float) margin,
                vector.toFloats(),
                friction,
                axes,
                scale,
                new int[3],
                0));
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
            new Packed(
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
