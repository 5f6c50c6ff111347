package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** Refuses the values that no simulation could use. */
final class Checks {
  /** In metres, or m/s. A float can't resolve a cloth that is much further from the origin. */
  static final double FARTHEST = 1e5;

  private Checks() {}

  static double range(String name, double value, double least, double most) {
    if (!(value >= least && value <= most)) {
      throw new IllegalArgumentException(
          name + " must be from " + least + " to " + most + ", but is " + value);
    }
    return value;
  }

  static Vec3 near(String name, Vec3 value) {
    if (!(requireNonNull(value, name).length() <= FARTHEST)) {
      throw new IllegalArgumentException(
          name + " must be at most " + FARTHEST + " long, but is " + value);
    }
    return value;
  }

  static Vec3 direction(String name, Vec3 value) {
    if (!(near(name, value).length() > 0)) {
      throw new IllegalArgumentException(name + " must have a direction, but is zero");
    }
    return value.unit();
  }

  /** Checks that there are vertices, and that the cloth has them. */
  static void vertices(String holder, List<Integer> vertices, Cloth cloth) {
    if (vertices.isEmpty()) {
      throw new IllegalArgumentException(holder + " holds no vertex");
    }
    for (int vertex : vertices) {
      if (vertex < 0 || vertex >= cloth.start().vertexCount()) {
        throw new IllegalArgumentException(
            holder + " names vertex " + vertex + " of " + cloth.start().vertexCount());
      }
    }
  }
}
