package dev.clu.cloth.draw;

import dev.clu.cloth.geometry.Refinement;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Track;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A collider as small triangles with normals, on the stage. */
final class ColliderMesh {
  /** The cosine of the angle from a vertex's mean normal beyond which a face has a crease there. */
  private static final double CREASE = 0.82;

  /** A mesh with no more triangles than a box has creases everywhere. */
  private static final int BOX_TRIANGLES = 12;

  private final Solid solid;
  private final Track track;
  private final StageTransform transform;
  private final TriangleMesh coarse;

  /**
   * The corners at creases, each of which has a vertex of its own after those of {@link #coarse}.
   */
  private final int[] creases;

  private final Refinement refinement;

  private ColliderMesh(Solid solid, Track track, Vec3 target, StageTransform transform) {
    this.solid = solid;
    this.track = track;
    this.transform = transform;
    coarse = Tessellation.of(solid, target, transform.scale());
    Vec3[] means = meanNormals(coarse);
    int[] corners = coarse.corners();
    creases =
        IntStream.range(0, corners.length)
            .filter(
                c ->
                    coarse.triangleCount() <= BOX_TRIANGLES
                        || coarse.triangle(c / 3).normal().unit().dot(means[corners[c]]) < CREASE)
            .toArray();
    IntStream.range(0, creases.length).forEach(i -> corners[creases[i]] = coarse.vertexCount() + i);
    float[] vertices = Vec3.pack(coarse.vertexCount() + creases.length, i -> vertex(coarse, i));
    refinement = new Refinement(new TriangleMesh(vertices, corners), Surface.LONGEST_EDGE);
  }

  /**
   * Returns a scene's colliders. A floor that stays still is left out, since the shader finds it by
   * casting rays.
   */
  static List<ColliderMesh> of(SceneSpec scene, StageTransform transform) {
    List<ColliderMesh> all = new ArrayList<>();
    for (int i = 0; i < scene.world().colliders().size(); i++) {
      Solid solid = scene.world().colliders().get(i).solid();
      if (!solid.equals(scene.floor().orElse(null))) {
        all.add(new ColliderMesh(solid, scene.track(i), scene.view().target(), transform));
      }
    }
    return all;
  }

  /** Returns its triangles at the start. */
  TriangleMesh mesh() {
    return refinement.mesh();
  }

  boolean moves() {
    return !track.equals(Track.STILL);
  }

  /**
   * Writes its points and normals at a time, as {@code float3}. A corner has its vertex's mean
   * normal, or its face's at a crease.
   */
  void place(double seconds, float[] points, float[] normals) {
    TriangleMesh now = track.apply(coarse, solid, seconds);
    Vec3[] means = meanNormals(now);
    IntFunction<Vec3> normal =
        i ->
            i < means.length
                ? means[i]
                : now.triangle(creases[i - means.length] / 3).normal().unit();
    for (int point = 0; point < mesh().vertexCount(); point++) {
      refinement.blend(point).of(i -> vertex(now, i)).store(points, 4 * point);
      refinement.blend(point).of(normal).unit().store(normals, 4 * point);
    }
  }

  private Vec3 vertex(TriangleMesh mesh, int index) {
    int own = mesh.vertexCount();
    return transform.toStage(mesh.vertex(index < own ? index : mesh.at(creases[index - own])));
  }

  private static Vec3[] meanNormals(TriangleMesh mesh) {
    Vec3[] sums = new Vec3[mesh.vertexCount()];
    Arrays.fill(sums, Vec3.ZERO);
    for (int t = 0; t < mesh.triangleCount(); t++) {
      Vec3 normal = mesh.triangle(t).normal().unit();
      for (int corner = 3 * t; corner < 3 * t + 3; corner++) {
        sums[mesh.at(corner)] = sums[mesh.at(corner)].plus(normal);
      }
    }
    Arrays.setAll(sums, i -> sums[i].unit());
    return sums;
  }
}
