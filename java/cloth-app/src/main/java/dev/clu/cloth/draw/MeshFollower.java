package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.Refinement;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Particles;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws a mesh with its larger triangles subdivided. */
final class MeshFollower implements Follower {
  private final Workspace workspace;
  private final StageTransform transform;
  private final TriangleMesh fine;
  private final CLKernel follow;
  private final CLBuffer<int[]> particles;
  private final CLBuffer<float[]> weights;

  MeshFollower(Workspace workspace, TriangleMesh mesh, StageTransform transform) {
    this.workspace = workspace;
    this.transform = transform;
    Refinement refinement = new Refinement(mesh, Surface.LONGEST_EDGE / transform.scale());
    fine = refinement.mesh();
    int count = fine.vertexCount();
    particles =
        workspace.ints(
            IntStream.range(0, count)
                .mapToObj(refinement::blend)
                .flatMapToInt(blend -> IntStream.of(blend.a(), blend.b(), blend.c()))
                .toArray());
    weights = workspace.floats(Vec3.pack(count, point -> refinement.blend(point).weights()));
    follow = workspace.kernel(FILE, "follow_mesh");
  }

  /** Returns the mesh at rest, with the pattern projected along its thinnest axis. */
  @Override
  public TriangleMesh rest() {
    Bounds bounds = fine.bounds();
    List<Vec3> axes =
        Stream.of(Vec3.X, Vec3.UP, Vec3.Z)
            .sorted(Comparator.comparingDouble(axis -> -axis.dot(bounds.size())))
            .toList();
    return fine.moved(
        point -> {
          Vec3 offset = point.minus(bounds.min());
          return new Vec3(
              offset.dot(axes.get(0)), offset.dot(axes.get(1)), offset.dot(axes.get(2)));
        });
  }

  @Override
  public void follow(Particles state, Surface surface, int first) {
    int count = fine.vertexCount();
    workspace.launch(
        follow,
        Workspace.covering(count),
        state.particles(),
        state.layout(),
        transform.toFloats(),
        state.fans(),
        state.tornLength(),
        count,
        particles,
        weights,
        first,
        surface.points,
        surface.normals);
  }
}
