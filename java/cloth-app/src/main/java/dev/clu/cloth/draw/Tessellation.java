package dev.clu.cloth.draw;

import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Turns solids into triangles. */
final class Tessellation {
  /** Steps around a capsule, and from its equator to each pole. */
  private static final int SECTORS = 48;

  private static final int RINGS = 12;

  /** A capsule that is thinner than this on the stage takes a quarter of the steps. */
  private static final double SLENDER = 0.04;

  /** Half the side of the square that stands for a plane. */
  private static final double PLANE_REACH = 0.7;

  /** The corners of each side of a box, as {@link Solid.Box#corner} numbers them. */
  private static final int[] BOX_SIDES = {
    0, 4, 6, 2, 1, 3, 7, 5, 0, 1, 5, 4, 2, 6, 7, 3, 0, 2, 3, 1, 4, 5, 7, 6
  };

  private Tessellation() {}

  /** A plane becomes a square near {@code target}. {@code scale} takes metres to the stage. */
  static TriangleMesh of(Solid solid, Vec3 target, double scale) {
    if (solid instanceof Solid.Sphere sphere) {
      return capsule(new Solid.Capsule(sphere.centre(), sphere.centre(), sphere.radius()), scale);
    } else if (solid instanceof Solid.Capsule capsule) {
      return capsule(capsule, scale);
    } else if (solid instanceof Solid.Box box) {
      return quads(IntStream.range(0, 8).mapToObj(box::corner).toList(), BOX_SIDES);
    } else if (solid instanceof Solid.Plane plane) {
      Vec3 centre =
          target.minus(plane.normal().times(target.minus(plane.point()).dot(plane.normal())));
      double side = 2 * PLANE_REACH / scale;
      Solid.Box flat = new Solid.Box(centre, new Vec3(side, 0, side), upAlong(plane.normal()));
      return quads(
          IntStream.of(2, 6, 7, 3).mapToObj(flat::corner).toList(), new int[] {0, 1, 2, 3});
    }
    return ((Solid.Body) solid).mesh();
  }

  /**
   * Tessellates a capsule as rings from pole to pole, with enough along its shaft to keep the
   * triangles short.
   */
  private static TriangleMesh capsule(Solid.Capsule capsule, double scale) {
    Vec3 axis = capsule.to().minus(capsule.from());
    Rotation frame = upAlong(axis);
    int thinning = capsule.radius() * scale < SLENDER ? 4 : 1;
    int sectors = SECTORS / thinning;
    int cap = RINGS / thinning;
    int shaft = (int) Math.min(Math.ceil(1.5 * axis.length() * scale / Surface.LONGEST_EDGE), 1000);
    List<Vec3> vertices = new ArrayList<>();
    IntStream.Builder quads = IntStream.builder();
    for (int ring = -cap; ring <= shaft + cap; ring++) {
      int along = Math.max(0, Math.min(ring, shaft));
      double latitude = Math.PI / 2 * (ring - along) / cap;
      Vec3 centre = capsule.from().plus(axis.times((double) along / Math.max(shaft, 1)));
      int first = vertices.size();
      for (int sector = 0; sector < sectors; sector++) {
        double longitude = 2 * Math.PI * sector / sectors;
        Vec3 out =
            new Vec3(
                Math.sin(longitude) * Math.cos(latitude),
                Math.sin(latitude),
                Math.cos(longitude) * Math.cos(latitude));
        vertices.add(centre.plus(frame.apply(out).times(capsule.radius())));
        int next = first + (sector + 1) % sectors;
        if (first > 0) {
          quads.add(first + sector - sectors).add(next - sectors).add(next).add(first + sector);
        }
      }
    }
    return quads(vertices, quads.build().toArray());
  }

  private static TriangleMesh quads(List<Vec3> vertices, int[] quads) {
    int[] corners =
        IntStream.range(0, quads.length / 4)
            .flatMap(quad -> IntStream.of(0, 1, 2, 0, 2, 3).map(k -> quads[4 * quad + k]))
            .toArray();
    return TriangleMesh.of(vertices, corners);
  }

  /** Returns one of the rotations that take the y axis along {@code direction}. */
  private static Rotation upAlong(Vec3 direction) {
    Vec3 y = direction.length() > 0 ? direction.unit() : Vec3.UP;
    Vec3 x = y.cross(Math.abs(y.z()) < 0.9 ? Vec3.Z : Vec3.UP).unit();
    return new Rotation(x, y, x.cross(y));
  }
}
