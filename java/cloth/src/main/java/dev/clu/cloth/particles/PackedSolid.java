package dev.clu.cloth.particles;

import dev.clu.CLArray;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import java.util.List;

/** A collider as the struct {@code Collider} of kernels/cloth/colliders.cl. */
@SuppressWarnings("ArrayRecordComponent") // It is only ever copied to the device.
public record PackedSolid(
    @CLArray(3) float[] origin,
    float margin,
    @CLArray(3) float[] vector,
    float friction,
    @CLArray(9) float[] axes,
    float scale,
    @CLArray(3) int[] counts,
    int first) {
  /** The kinds, by the kernels' names. A mesh is a field. */
  public enum Kind {
    SPHERES,
    CAPSULES,
    BOXES,
    FIELDS,
    PLANES;

    /** Returns its number in kernels/woven/colliders.cl. */
    @SuppressWarnings("EnumOrdinal") // The kernel's enum has this order.
    public int code() {
      return ordinal();
    }

    public static Kind of(Solid solid) {
      if (solid instanceof Solid.Sphere) {
        return SPHERES;
      } else if (solid instanceof Solid.Capsule) {
        return CAPSULES;
      }
      return solid instanceof Solid.Box ? BOXES : solid instanceof Solid.Plane ? PLANES : FIELDS;
    }
  }

  /**
   * Packs a collider. Of a mesh, it has only the margin and the friction.
   *
   * @param skin how far particles stay from the solid
   * @param thinnest the gaps between particles. A thinner collider would slice through the cloth,
   *     so it is thickened.
   */
  public static PackedSolid of(Collider collider, double skin, double thinnest) {
    double friction = collider.friction();
    if (collider.solid() instanceof Solid.Sphere sphere) {
      return of(
          sphere.centre(),
          Math.max(sphere.radius() + skin, thinnest),
          Vec3.ZERO,
          Rotation.NONE,
          friction);
    } else if (collider.solid() instanceof Solid.Capsule capsule) {
      return of(
          capsule.from(),
          Math.max(capsule.radius() + skin, thinnest),
          capsule.to().minus(capsule.from()),
          Rotation.NONE,
          friction);
    } else if (collider.solid() instanceof Solid.Box box) {
      // Cloth that is pulled over a sharp edge would catch on it, a row of particles at a time.
      double rounding = thinnest / 2;
      Vec3 core =
          box.size()
              .times(0.5)
              .minus(Vec3.all(rounding))
              .max(Vec3.all(Math.max(rounding - skin, 0)));
      return of(box.centre(), skin + rounding, core, box.rotation(), friction);
    } else if (collider.solid() instanceof Solid.Plane plane) {
      return of(plane.point(), skin, plane.normal(), Rotation.NONE, friction);
    }
    return of(Vec3.ZERO, Math.max(skin, thinnest / 3), Vec3.ZERO, Rotation.NONE, friction);
  }

  /** Returns the three axes of a rotation in turn. */
  public static float[] axesOf(Rotation rotation) {
    return Vec3.pack(3, List.of(rotation.x(), rotation.y(), rotation.z())::get);
  }

  private static PackedSolid of(
      Vec3 origin, double margin, Vec3 vector, Rotation rotation, double friction) {
    float scale = (float) (1 / Math.max(vector.dot(vector), 1e-20));
    return new PackedSolid(
        origin.toFloats(),
        (float) margin,
        vector.toFloats(),
        (float) friction,
        axesOf(rotation),
        scale,
        new int[3],
        0);
  }
}
