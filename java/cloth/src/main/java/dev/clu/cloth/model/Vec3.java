package dev.clu.cloth.model;

import java.util.function.IntFunction;

/** A point or a direction. Lengths are in metres, and y is up. */
public record Vec3(double x, double y, double z) {
  public static final Vec3 ZERO = new Vec3(0, 0, 0);
  public static final Vec3 X = new Vec3(1, 0, 0);
  public static final Vec3 UP = new Vec3(0, 1, 0);
  public static final Vec3 Z = new Vec3(0, 0, 1);

  /** Reads one of the triples in {@code values}. */
  public static Vec3 at(float[] values, int index) {
    return new Vec3(values[3 * index], values[3 * index + 1], values[3 * index + 2]);
  }

  /** Returns x, y and z of each of {@code count} points in turn, which {@link #at} reads. */
  public static float[] pack(int count, IntFunction<Vec3> point) {
    float[] packed = new float[3 * count];
    for (int i = 0; i < count; i++) {
      point.apply(i).store(packed, 3 * i);
    }
    return packed;
  }

  public static Vec3 all(double value) {
    return new Vec3(value, value, value);
  }

  /** Writes x, y and z from {@code offset} on, which counts floats and not triples. */
  public void store(float[] values, int offset) {
    values[offset] = (float) x;
    values[offset + 1] = (float) y;
    values[offset + 2] = (float) z;
  }

  public Vec3 plus(Vec3 other) {
    return new Vec3(x + other.x, y + other.y, z + other.z);
  }

  public Vec3 minus(Vec3 other) {
    return new Vec3(x - other.x, y - other.y, z - other.z);
  }

  public Vec3 times(double factor) {
    return new Vec3(x * factor, y * factor, z * factor);
  }

  /** Returns the point that is this share of the way to {@code other}. */
  public Vec3 towards(Vec3 other, double share) {
    return plus(other.minus(this).times(share));
  }

  public Vec3 min(Vec3 other) {
    return new Vec3(Math.min(x, other.x), Math.min(y, other.y), Math.min(z, other.z));
  }

  public Vec3 max(Vec3 other) {
    return new Vec3(Math.max(x, other.x), Math.max(y, other.y), Math.max(z, other.z));
  }

  public double dot(Vec3 other) {
    return x * other.x + y * other.y + z * other.z;
  }

  public Vec3 cross(Vec3 other) {
    return new Vec3(
        y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x);
  }

  public double length() {
    return Math.sqrt(dot(this));
  }

  public double distanceTo(Vec3 other) {
    return minus(other).length();
  }

  /** Returns its direction, or zero if it has none. */
  public Vec3 unit() {
    double length = length();
    return length > 0 ? times(1 / length) : ZERO;
  }

  /** Returns the form that a kernel's {@code float3} parameter takes. */
  public float[] toFloats() {
    return new float[] {(float) x, (float) y, (float) z};
  }
}
