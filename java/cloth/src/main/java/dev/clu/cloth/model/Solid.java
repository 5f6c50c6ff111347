package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The form of a collider. */
public sealed interface Solid {
  /** Returns a box around it, which is empty if it has no end. */
  Bounds bounds();

  /** Returns the point that a {@link Pose} turns it about. */
  default Vec3 pivot() {
    return bounds().centre();
  }

  /** A ball. */
  record Sphere(Vec3 centre, double radius) implements Solid {
    /** Checks the values. */
    public Sphere {
      Checks.near("centre", centre);
      Checks.range("radius", radius, 0, Checks.FARTHEST);
    }

    @Override
    public Bounds bounds() {
      return new Bounds(centre, centre).grown(radius);
    }
  }

  /** Everything within {@code radius} of a line between two points. */
  record Capsule(Vec3 from, Vec3 to, double radius) implements Solid {
    /** Checks the values. */
    public Capsule {
      Checks.near("from", from);
      Checks.near("to", to);
      Checks.range("radius", radius, 0, Checks.FARTHEST);
    }

    @Override
    public Bounds bounds() {
      return Bounds.of(Stream.of(from, to)).grown(radius);
    }
  }

  /** A box, whose {@code size} is along its own axes. */
  record Box(Vec3 centre, Vec3 size, Rotation rotation) implements Solid {
    /** Checks the values. */
    public Box {
      Checks.near("centre", centre);
      Checks.near("size", size);
      Checks.range(
          "a box's shortest side",
          Math.min(size.x(), Math.min(size.y(), size.z())),
          0,
          Checks.FARTHEST);
      requireNonNull(rotation, "rotation");
    }

    /** Returns a corner: bits 0, 1 and 2 of {@code index} choose the ends of x, y and z. */
    public Vec3 corner(int index) {
      Vec3 offset =
          new Vec3(
              size.x() * ((index & 1) - 0.5),
              size.y() * ((index >> 1 & 1) - 0.5),
              size.z() * ((index >> 2) - 0.5));
      return centre.plus(rotation.apply(offset));
    }

    @Override
    public Bounds bounds() {
      return Bounds.of(IntStream.range(0, 8).mapToObj(this::corner));
    }
  }

  /** Everything behind a plane. {@code normal} points out, and is made a unit long. */
  record Plane(Vec3 point, Vec3 normal) implements Solid {
    /** Checks the values. */
    public Plane {
      Checks.near("point", point);
      normal = Checks.direction("normal", normal);
    }

    @Override
    public Vec3 pivot() {
      return point;
    }

    @Override
    public Bounds bounds() {
      return Bounds.EMPTY;
    }
  }

  /** The inside of a closed mesh, or the mere surface of an open one. */
  record Body(TriangleMesh mesh) implements Solid {
    /** Checks that the mesh isn't empty, too large or too far away. */
    public Body {
      mesh.requireUsable();
    }

    @Override
    public Bounds bounds() {
      return mesh.bounds();
    }
  }
}
