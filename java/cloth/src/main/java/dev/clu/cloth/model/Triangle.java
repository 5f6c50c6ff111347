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
}
