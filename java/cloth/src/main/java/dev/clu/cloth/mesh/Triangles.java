package dev.clu.cloth.mesh;

import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.Vec3;

/** Where a point lies in relation to a triangle. */
public final class Triangles {
  private Triangles() {}

  /** Returns whether {@code p} is over the triangle or its rim, as seen against {@code normal}. */
  public static boolean covers(Triangle t, Vec3 p, Vec3 normal) {
    return isLeft(p, t.a(), t.b(), normal)
        && isLeft(p, t.b(), t.c(), normal)
        && isLeft(p, t.c(), t.a(), normal);
  }

  /**
   * Returns the distance to {@code p}. The caller passes the triangle's unit normal, so that it is
   * computed once for many points.
   */
  public static double distance(Triangle t, Vec3 p, Vec3 unitNormal) {
    return covers(t, p, unitNormal)
        ? Math.abs(p.minus(t.a()).dot(unitNormal))
        : Math.min(
            toSegment(p, t.a(), t.b()),
            Math.min(toSegment(p, t.b(), t.c()), toSegment(p, t.c(), t.a())));
  }

  private static boolean isLeft(Vec3 p, Vec3 from, Vec3 to, Vec3 normal) {
    return to.minus(from).cross(p.minus(from)).dot(normal) >= 0;
  }

  private static double toSegment(Vec3 p, Vec3 from, Vec3 to) {
    Vec3 along = to.minus(from);
    double share = Math.max(0, Math.min(p.minus(from).dot(along) / along.dot(along), 1));
    return p.distanceTo(from.plus(along.times(share)));
  }
}
