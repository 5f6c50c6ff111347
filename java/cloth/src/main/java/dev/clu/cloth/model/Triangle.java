package dev.clu.cloth.model;

/** Three points. Seen from the front, they run anticlockwise. */
public record Triangle(Vec3 a, Vec3 b, Vec3 c) {
  /** Returns the direction of its front, twice as long as its area. */
  public Vec3 normal() {
    return b.minus(a).cross(c.minus(a));
  }

  public double area() {
    return normal().length() / 2;
  }

  public double longestEdge() {
    return Math.max(a.distanceTo(b), Math.max(b.distanceTo(c), c.distanceTo(a)));
  }

  public Bounds bounds() {
    return new Bounds(a.min(b).min(c), a.max(b).max(c));
  }

  /** Returns whether {@code p} is over it or its rim, as seen against {@code normal}. */
  public boolean covers(Vec3 p, Vec3 normal) {
    return isLeft(p, a, b, normal) && isLeft(p, b, c, normal) && isLeft(p, c, a, normal);
  }

  /**
   * Returns the distance to {@code p}. The caller passes the triangle's unit normal, so that it is
   * computed once for many points.
   */
  public double distanceTo(Vec3 p, Vec3 unitNormal) {
    return covers(p, unitNormal)
        ? Math.abs(p.minus(a).dot(unitNormal))
        : Math.min(toSegment(p, a, b), Math.min(toSegment(p, b, c), toSegment(p, c, a)));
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
