package dev.clu.cloth.contact;

import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The parts of a solid that could reach in between a cloth's particles. The faces of a box and a
 * plane can't, since they are flat and convex.
 *
 * @param edges two of the points for each
 * @param triangles three of the points for each
 * @param radius how far the solid reaches around them
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Outline(List<Vec3> points, int[] edges, int[] triangles, double radius) {
  private static final int[] NONE = {};

  /** Returns a solid's outline, where it is at the start. */
  public static Outline of(Solid solid) {
    if (solid instanceof Solid.Sphere sphere) {
      return new Outline(List.of(sphere.centre()), NONE, NONE, sphere.radius());
    } else if (solid instanceof Solid.Capsule capsule) {
      return new Outline(
          List.of(capsule.from(), capsule.to()), new int[] {0, 1}, NONE, capsule.radius());
    } else if (solid instanceof Solid.Box box) {
      int[] edges = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3, 4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
      return new Outline(IntStream.range(0, 8).mapToObj(box::corner).toList(), edges, NONE, 0);
    } else if (solid instanceof Solid.Body body) {
      TriangleMesh mesh = body.mesh();
      Edges edges = new Edges(mesh);
      return new Outline(
          IntStream.range(0, mesh.vertexCount()).mapToObj(mesh::vertex).toList(),
          IntStream.range(0, edges.count())
              .map(edge -> edges.side(edge, 0))
              .flatMap(side -> IntStream.of(mesh.at(side), mesh.at(Corners.next(side))))
              .toArray(),
          mesh.corners(),
          0);
    }
    return new Outline(List.of(), NONE, NONE, 0);
  }
}
