package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

/**
 * Where a rigid thing is, compared with its start: turned about its pivot, and then shifted.
 *
 * @param shift in metres
 */
public record Pose(Vec3 shift, Rotation turn) {
  /** The pose of a thing that hasn't moved. */
  public static final Pose START = new Pose(Vec3.ZERO, Rotation.NONE);

  /** Checks the values. */
  public Pose {
    Checks.near("shift", shift);
    requireNonNull(turn, "turn");
  }

  /** Returns a pose that only shifts. */
  public static Pose shifted(double x, double y, double z) {
    return new Pose(new Vec3(x, y, z), Rotation.NONE);
  }

  /** Returns where a point has gone, of a thing that started with its pivot at {@code pivot}. */
  public Vec3 apply(Vec3 point, Vec3 pivot) {
    return turn.apply(point.minus(pivot)).plus(pivot).plus(shift);
  }
}
