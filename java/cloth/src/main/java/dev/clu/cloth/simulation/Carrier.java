package dev.clu.cloth.simulation;

import dev.clu.cloth.mesh.TriangleTree;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Works out where a pin's vertices are, from its own pose and from the collider that it follows.
 */
final class Carrier {
  /**
   * A place over a triangle of a mesh: so much of two of its sides, and so far along its normal.
   */
  private record Perch(int triangle, Vec3 shares) {
    static Perch of(TriangleMesh mesh, int index, Vec3 point) {
      Triangle triangle = mesh.triangle(index);
      Vec3 normal = triangle.normal();
      Vec3 offset = point.minus(triangle.a());
      double second =
          offset.cross(triangle.c().minus(triangle.a())).dot(normal) / normal.dot(normal);
      double third =
          triangle.b().minus(triangle.a()).cross(offset).dot(normal) / normal.dot(normal);
      return new Perch(index, new Vec3(second, third, offset.dot(normal.unit())));
    }

    Vec3 on(TriangleMesh mesh) {
      Triangle now = mesh.triangle(triangle);
      return now.a()
          .towards(now.b(), shares.x())
          .plus(now.c().minus(now.a()).times(shares.y()))
          .plus(now.normal().unit().times(shares.z()));
    }
  }

  Pose pose = Pose.START;

  private final List<Vec3> starts;
  private final Vec3 pivot;

  /** The index of the collider that it follows, or -1. */
  private final int collider;

  private final Vec3 colliderPivot;
  private final List<Perch> perches;

  /** {@code trees} finds the tree of a mesh, which several pins may share. */
  Carrier(Pin pin, int collider, Function<TriangleMesh, TriangleTree> trees) {
    this.collider = collider;
    starts = pin.vertices().stream().map(pin.cloth().start()::vertex).toList();
    pivot = pin.pivot();
    Collider followed = pin.follows();
    colliderPivot = followed == null ? Vec3.ZERO : followed.solid().pivot();
    if (followed != null && followed.solid() instanceof Solid.Body body) {
      if (body.mesh().triangles().noneMatch(triangle -> triangle.area() > 0)) {
        throw new IllegalArgumentException("a pin can't follow a mesh that has no area");
      }
      TriangleTree tree = trees.apply(body.mesh());
      perches =
          starts.stream().map(start -> Perch.of(body.mesh(), tree.nearest(start), start)).toList();
    } else {
      perches = List.of();
    }
  }

  boolean followsCollider() {
    return collider >= 0;
  }

  Stream<Vec3> places(List<Solid> solids, List<Pose> poses) {
    if (collider < 0) {
      return starts.stream().map(start -> pose.apply(start, pivot));
    }
    Stream<Vec3> unposed =
        solids.get(collider) instanceof Solid.Body body
            ? perches.stream().map(perch -> perch.on(body.mesh()))
            : starts.stream();
    return unposed.map(point -> poses.get(collider).apply(point, colliderPivot));
  }
}
