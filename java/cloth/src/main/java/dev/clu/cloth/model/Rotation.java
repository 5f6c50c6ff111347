package dev.clu.cloth.model;

import java.util.List;
import java.util.function.UnaryOperator;

/** A rotation, by where it takes the three axes. */
public record Rotation(Vec3 x, Vec3 y, Vec3 z) {
  public static final Rotation NONE = new Rotation(Vec3.X, Vec3.UP, Vec3.Z);

  /** Checks that the axes are a unit long, at right angles, and right-handed. */
  public Rotation {
    double error =
        Math.abs(x.length() - 1)
            + Math.abs(y.length() - 1)
            + Math.abs(x.dot(y))
            + x.cross(y).distanceTo(z);
    if (!(error < 1e-3)) {
      throw new IllegalArgumentException("the axes " + List.of(x, y, z) + " are not a rotation");
    }
  }

  /** Returns the rotation of a quaternion, which needn't be a unit long. */
  public static Rotation ofQuaternion(double x, double y, double z, double w) {
    Vec3 axis = new Vec3(x, y, z);
    Checks.range("a quaternion's length", Math.hypot(axis.length(), w), 1e-9, 1e9);
    return NONE.turned(axis.unit(), Math.toDegrees(2 * Math.atan2(axis.length(), w)));
  }

  /** Turns about the x axis, then y, then z, each anticlockwise as seen from its tip. */
  public static Rotation ofDegrees(Vec3 angles) {
    Checks.range("the size of a rotation's angles", angles.length(), 0, 1e9);
    return NONE.turned(Vec3.X, angles.x()).turned(Vec3.UP, angles.y()).turned(Vec3.Z, angles.z());
  }

  /** Returns {@code v}, turned. */
  public Vec3 apply(Vec3 v) {
    return x.times(v.x()).plus(y.times(v.y())).plus(z.times(v.z()));
  }

  private Rotation turned(Vec3 axis, double degrees) {
    double cos = Math.cos(Math.toRadians(degrees));
    double sin = Math.sin(Math.toRadians(degrees));
    UnaryOperator<Vec3> turn =
        v -> v.times(cos).plus(axis.cross(v).times(sin)).plus(axis.times(axis.dot(v) * (1 - cos)));
    return new Rotation(turn.apply(x), turn.apply(y), turn.apply(z));
  }
}
