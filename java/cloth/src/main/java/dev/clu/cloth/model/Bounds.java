package dev.clu.cloth.model;

import java.util.stream.Stream;

/** A box along the axes. */
public record Bounds(Vec3 min, Vec3 max) {
  /** Holds nothing, and adds nothing to a union. */
  public static final Bounds EMPTY =
      new Bounds(Vec3.all(Double.POSITIVE_INFINITY), Vec3.all(Double.NEGATIVE_INFINITY));

  public static Bounds of(Stream<Vec3> points) {
    return points.map(point -> new Bounds(point, point)).reduce(EMPTY, Bounds::union);
  }

  public Bounds union(Bounds other) {
    return new Bounds(min.min(other.min), max.max(other.max));
  }

  public Bounds grown(double margin) {
    return new Bounds(min.minus(Vec3.all(margin)), max.plus(Vec3.all(margin)));
  }

  public Vec3 centre() {
    return min.plus(max).times(0.5);
  }

  public Vec3 size() {
    return max.minus(min);
  }

  public double longestSide() {
    Vec3 size = size();
    return Math.max(size.x(), Math.max(size.y(), size.z()));
  }
}
