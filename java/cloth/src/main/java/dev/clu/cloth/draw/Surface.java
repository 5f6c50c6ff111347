package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.TriangleMesh;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.solver.Solver;
import java.util.List;
import java.util.stream.IntStream;

/** All the triangles that are drawn, on the stage: first the cloth's, then the colliders'. */
final class Surface {
  /**
   * The longest edge that is wanted, in stage units. Lighting is computed at the vertices, so
   * triangles must be small.
   */
  static final double LONGEST_EDGE = 0.025;

  final int clothPoints;
  final int pointCount;
  final int clothTriangles;
  final int triangleCount;
  final CLBuffer<float[]> points;
  final CLBuffer<float[]> normals;
  final CLBuffer<int[]> corners;

  /**
   * The ambient occlusion of each of the cloth's points: the fraction of the sky that its front and
   * its back can see past the folds.
   */
  final CLBuffer<float[]> skyVisibility;

  /** The cloth's points at rest, as fractions of its longest side. */
  final CLBuffer<float[]> rest;

  /** The strain of each of the cloth's triangles, if {@link #update} was asked for it. */
  final CLBuffer<float[]> strains;

  /** The strain at which a triangle is a hole. */
  final float tornStrain;

  /**
   * How far colliders are drawn behind their place. Flat cloth between two particles cuts the
   * corner of a collider, which would otherwise show through.
   */
  final float depthBias;

  private final Workspace workspace;
  private final Follower follower;
  private final CLKernel measureStrain;
  private final float restScale;

  Surface(Workspace workspace, Solver solver, StageTransform transform) {
    this.workspace = workspace;
    Shape shape = solver.scene().shape();
    follower =
        shape instanceof Sheet sheet
            ? new SheetFollower(workspace, solver.state(), sheet, transform)
            : new MeshFollower(
                workspace, solver.state(), ((Garment) shape).model().surface(), transform);
    TriangleMesh cloth = follower.rest();
    ColliderMesh colliders = new ColliderMesh(solver.scene(), transform);
    clothPoints = cloth.vertexCount();
    clothTriangles = cloth.triangleCount();
    pointCount = clothPoints + colliders.points.size();
    triangleCount = clothTriangles + colliders.corners.size() / 3;
    points = afterCloth(colliders.points);
    normals = afterCloth(colliders.normals);
    corners =
        workspace.ints(
            IntStream.concat(
                    IntStream.range(0, 3 * clothTriangles).map(cloth::at),
                    colliders.corners.stream().mapToInt(point -> clothPoints + point))
                .toArray());
    skyVisibility = workspace.floats(2L * clothPoints);
    skyVisibility.fill(new float[] {1});
    double longest = cloth.bounds().longestSide();
    rest =
        workspace.floats(
            TriangleMesh.pack(clothPoints, point -> cloth.vertex(point).times(1 / longest)));
    restScale = (float) (longest * transform.scale());
    strains = workspace.floats(clothTriangles);
    tornStrain = (float) solver.scene().cloth().tearStrain();
    depthBias = (float) (0.004 + 0.9 * shape.gap() * transform.scale());
    measureStrain = workspace.kernel(Follower.FILE, "measure_strain");
  }

  /**
   * Returns a {@code float3} buffer for all points, with {@code values} after those of the cloth.
   */
  private CLBuffer<float[]> afterCloth(List<Vec3> values) {
    float[] padded = new float[4 * values.size()];
    for (int i = 0; i < values.size(); i++) {
      values.get(i).store(padded, 4 * i);
    }
    CLBuffer<float[]> buffer = workspace.floats(4L * pointCount);
    buffer.write(4L * clothPoints, padded, 0, padded.length);
    return buffer;
  }

  boolean tears() {
    return Float.isFinite(tornStrain);
  }

  /** Queues the move of the cloth to where the particles now are. */
  void update(boolean needsStrains) {
    follower.follow(this);
    if (needsStrains || tears()) {
      workspace.launch(
          measureStrain,
          Workspace.covering(clothTriangles),
          points,
          rest,
          restScale,
          corners,
          clothTriangles,
          follower instanceof SheetFollower,
          strains);
    }
  }
}
