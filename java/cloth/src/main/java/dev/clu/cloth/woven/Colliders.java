package dev.clu.cloth.woven;

import static java.util.Objects.requireNonNull;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLType;
import dev.clu.cloth.contact.Outline;
import dev.clu.cloth.contact.Points;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.mesh.TriangleTree;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.PackedSolid;
import dev.clu.cloth.spi.Surroundings;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A scene's colliders and their motion, in the form that kernels/woven/colliders.cl takes. */
final class Colliders {
  /** The struct {@code Motion}. */
  @SuppressWarnings("ArrayRecordComponent") // It is only ever copied to the device.
  record Motion(
      @CLArray(3) float[] pivot,
      @CLArray(3) float[] place,
      @CLArray(3) float[] velocity,
      @CLArray(3) float[] spin,
      @CLArray(9) float[] axes,
      float skinSpeed,
      float thickness,
      int kind,
      int isClosed,
      int firstNode,
      int firstCorner,
      int firstVertex) {}

  /** A mesh collider's tree, and where its parts start in the buffers. */
  private record Mesh(
      TriangleTree tree, boolean isClosed, int firstNode, int firstCorner, int firstVertex) {}

  final int count;
  final CLBuffer<PackedSolid[]> solids;
  final CLBuffer<Motion[]> motions;
  final CLBuffer<float[]> nodes;
  final CLBuffer<int[]> corners;

  /** Each outline point's position at the start of an advance, and its velocity during that. */
  final CLBuffer<float[]> vertices;

  final List<Outline> outlines;

  private final Workspace workspace;
  private final CLKernel place;

  /** The collider of each vertex. */
  private final CLBuffer<int[]> owners;

  private final int vertexCount;
  private final int particles;
  private final double[] thicknesses;

  private final List<Vec3> pivots;
  private final Map<Integer, Mesh> meshes = new HashMap<>();

  /** Whether the device has each collider at rest, where the last advance left it. */
  private boolean isAtRest;

  /** The meshes whose vertices the device has at rest. */
  private final BitSet isRigid = new BitSet();

  Colliders(Workspace workspace, List<Collider> colliders, Assembly assembly) {
    count = colliders.size();
    pivots = colliders.stream().map(collider -> collider.solid().pivot()).toList();
    this.workspace = workspace;
    particles = assembly.particles;
    thicknesses = colliders.stream().mapToDouble(Collider::thickness).toArray();
    outlines = colliders.stream().map(collider -> Outline.of(collider.solid())).toList();
    place = workspace.kernel("woven/stride.cl", "place_colliders");
    PackedSolid[] packed =
        colliders.stream()
            .map(each -> PackedSolid.of(each, each.thickness(), 0))
            .toArray(PackedSolid[]::new);
    solids = workspace.structs(packed);
    motions = workspace.zeros(CLType.of(Motion.class), count);
    IntStream.Builder allCorners = IntStream.builder();
    int nodeCount = 0;
    int cornerCount = 0;
    List<Vec3> points = new ArrayList<>();
    IntStream.Builder allOwners = IntStream.builder();
    for (int i = 0; i < count; i++) {
      if (colliders.get(i).solid() instanceof Solid.Body body) {
        Edges edges = new Edges(body.mesh());
        TriangleMesh mesh = edges.outwards();
        meshes.put(
            i,
            new Mesh(
                new TriangleTree(mesh), edges.isClosed(), nodeCount, cornerCount, points.size()));
        IntStream.range(0, 3 * mesh.triangleCount()).map(mesh::at).forEach(allCorners);
        nodeCount += 2 * mesh.triangleCount() - 1;
        cornerCount += 3 * mesh.triangleCount();
      }
      for (Vec3 point : outlines.get(i).points()) {
        points.add(point);
        allOwners.add(i);
      }
    }
    nodes = workspace.floats((long) TriangleTree.NODE_SIZE * nodeCount);
    corners = workspace.ints(allCorners.build().toArray());
    vertexCount = points.size();
    float[] atRest = new float[8 * vertexCount];
    IntStream.range(0, vertexCount).forEach(i -> points.get(i).store(atRest, 8 * i));
    vertices = workspace.floats(atRest);
    owners = workspace.ints(allOwners.build().toArray());
  }

  /** Returns whether any collider could reach in between particles. */
  boolean hasOutlines() {
    return vertexCount > 0;
  }

  /** Queues the move of the outlines' points to the end of a span, {@code now} in the advance. */
  void place(Points points, double now, double span) {
    if (hasOutlines()) {
      workspace.launch(
          place,
          Workspace.covering(vertexCount),
          motions,
          vertices,
          owners,
          vertexCount,
          (float) now,
          (float) span,
          particles,
          points.starts,
          points.ends,
          points.velocities);
    }
  }

  /**
   * Sets the colliders on their way, and returns the greatest speed of any surface but a plane's.
   */
  double move(Surroundings from, Surroundings to, double seconds) {
    boolean staysPut = from.poses().equals(to.poses()) && from.solids().equals(to.solids());
    if (staysPut && isAtRest) {
      return 0;
    }
    isAtRest = staysPut;
    Motion[] packed = new Motion[count];
    double fastest = 0;
    for (int i = 0; i < count; i++) {
      Solid solid = to.solids().get(i);
      Pose start = from.poses().get(i);
      Vec3 pivot = pivots.get(i);
      Vec3 velocity = to.poses().get(i).shift().minus(start.shift()).times(1 / seconds);
      Vec3 spin = turnBetween(start.turn(), to.poses().get(i).turn()).times(1 / seconds);
      double skinSpeed =
          solid instanceof Solid.Body body
              ? deform(i, ((Solid.Body) from.solids().get(i)).mesh(), body.mesh(), seconds)
              : 0;
      if (!(solid instanceof Solid.Plane)) {
        double radius =
            spin.length() == 0
                ? 0
                : solid.bounds().centre().distanceTo(pivot) + solid.bounds().size().length() / 2;
        fastest = Math.max(fastest, velocity.length() + spin.length() * radius + skinSpeed);
      }
      Mesh mesh = meshes.get(i);
      packed[i] =
          new Motion(
              pivot.toFloats(),
              pivot.plus(start.shift()).toFloats(),
              velocity.toFloats(),
              spin.toFloats(),
              PackedSolid.axesOf(start.turn()),
              (float) skinSpeed,
              (float) thicknesses[i],
              PackedSolid.Kind.of(solid).code(),
              mesh != null && mesh.isClosed ? 1 : 0,
              mesh == null ? 0 : mesh.firstNode,
              mesh == null ? 0 : mesh.firstCorner,
              mesh == null ? 0 : mesh.firstVertex);
    }
    motions.write(packed);
    return fastest;
  }

  /** Sets a mesh's vertices on their way, and returns their greatest speed. */
  private double deform(int collider, TriangleMesh from, TriangleMesh to, double seconds) {
    if (from.equals(to) && isRigid.get(collider)) {
      return 0;
    }
    isRigid.set(collider, from.equals(to));
    Mesh mesh = requireNonNull(meshes.get(collider));
    float[] packed = new float[8 * from.vertexCount()];
    double fastest = 0;
    for (int i = 0; i < from.vertexCount(); i++) {
      Vec3 velocity = to.vertex(i).minus(from.vertex(i)).times(1 / seconds);
      fastest = Math.max(fastest, velocity.length());
      from.vertex(i).store(packed, 8 * i);
      velocity.store(packed, 8 * i + 4);
    }
    vertices.write(8L * mesh.firstVertex, packed, 0, packed.length);
    float[] fitted = mesh.tree.fit(from.positions(), to.positions());
    nodes.write((long) TriangleTree.NODE_SIZE * mesh.firstNode, fitted, 0, fitted.length);
    return fastest;
  }

  /**
   * Returns the axis of the shortest turn from one rotation to another, as long as its angle in
   * radians.
   */
  static Vec3 turnBetween(Rotation from, Rotation to) {
    Vec3 sine =
        from.x().cross(to.x()).plus(from.y().cross(to.y())).plus(from.z().cross(to.z())).times(0.5);
    double cosine = (from.x().dot(to.x()) + from.y().dot(to.y()) + from.z().dot(to.z()) - 1) / 2;
    Vec3 axis = sine;
    if (cosine < 0 && sine.length() < 1e-6) {
      // Half a turn leaves only a vector's part along the axis, doubled.
      axis =
          Stream.of(from.x().plus(to.x()), from.y().plus(to.y()), from.z().plus(to.z()))
              .max(Comparator.comparingDouble(Vec3::length))
              .orElseThrow();
    }
    return axis.unit().times(Math.atan2(sine.length(), cosine));
  }
}
