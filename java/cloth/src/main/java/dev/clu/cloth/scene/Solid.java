package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Bounds;
import dev.clu.cloth.geometry.Rotation;
import dev.clu.cloth.geometry.TriangleMesh;
import dev.clu.cloth.geometry.Vec3;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The form of a collider. */
public sealed interface Solid {
  /** Returns a box around it, which is empty if it has no end. */
  Bounds bounds();

  /** A ball. */
  record Sphere(Vec3 centre, double radius) implements Solid {
    @Override
    public Bounds bounds() {
      return new Bounds(centre, centre).grown(radius);
    }
  }

  /** Everything within {@code radius} of a line between two points. */
  record Capsule(Vec3 from, Vec3 to, double radius) implements Solid {
    @Override
    public Bounds bounds() {
      return Bounds.of(Stream.of(from, to)).grown(radius);
    }
  }

  /** A box, whose {@code size} is along its own axes. */
  record Box(Vec3 centre, Vec3 size, Rotation rotation) implements Solid {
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

  /** Everything behind a plane. {@code normal} is a unit long, and points out. */
  record Plane(Vec3 point, Vec3 normal) implements Solid {
    @Override
    public Bounds bounds() {
      return Bounds.EMPTY;
    }
  }

  /** The inside of a closed mesh, or the mere surface of an open one. */
  record Body(TriangleMesh mesh) implements Solid {
    @Override
    public Bounds bounds() {
      return mesh.bounds();
    }
  }
}
