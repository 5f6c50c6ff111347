package dev.clu.cloth.woven;

import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Grouping;
import dev.clu.cloth.mesh.MassScaling;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.List;

/**
 * The masses of the particles, and what resists stretch and shear.
 *
 * <p>In a triangle, the warp and the weft are each a fixed mixture of its two sides, which its rest
 * shape gives. So a fabric means the same however it is triangulated.
 */
final class Membrane {
  /**
   * The particles in a slice, and the numbers in a block of corners; see kernels/woven/shared.cl.
   */
  static final int SLICE = 8;

  private static final int BLOCK_SIZE = 8 * SLICE;

  /**
   * A triangle that is longer than this many times its height is softened, or it would set the
   * step.
   */
  static final double SLENDEREST = 20;

  /** At most this many times the shear stiffness acts along a thread, in any shape. */
  private static final double SHEAR_LOAD = 3;

  final double[] masses;

  /** The first block of each slice. A slice has as many as its busiest particle has corners. */
  final int[] sliceStarts;

  /** The place in {@link #packed} of the first number of each triangle's corners. */
  final int[] places;

  /** The blocks, with floats as their bits. */
  final int[] packed;

  /** No vibration has a greater stiffness for each unit of mass, in any shape of the cloth. */
  final double stiffest;

  Membrane(Assembly assembly, List<Fabric> fabrics) {
    masses = new double[assembly.particles];
    Grouping corners = new Grouping(assembly.particles, 3 * assembly.triangles, assembly.start::at);
    sliceStarts = new int[Workspace.ceilDiv(assembly.particles, SLICE) + 1];
    for (int i = 0; i < assembly.particles; i++) {
      sliceStarts[i / SLICE + 1] =
          Math.max(sliceStarts[i / SLICE + 1], corners.starts[i + 1] - corners.starts[i]);
    }
    Arrays.parallelPrefix(sliceStarts, Integer::sum);
    packed = new int[Math.multiplyExact(BLOCK_SIZE, sliceStarts[sliceStarts.length - 1])];
    places = new int[corners.items.length];
    for (int i = 0; i < assembly.particles; i++) {
      for (int k = 0; k < corners.starts[i + 1] - corners.starts[i]; k++) {
        places[corners.items[corners.starts[i] + k]] =
            BLOCK_SIZE * (sliceStarts[i / SLICE] + k) + i % SLICE;
      }
    }
    double most = 0;
    for (int i = 0; i < fabrics.size(); i++) {
      most = Math.max(most, add(assembly.parts.get(i), fabrics.get(i)));
    }
    stiffest = most;
  }

  /** Returns Gershgorin's bound on the part's eigenvalues. */
  private double add(Assembly.Part part, Fabric fabric) {
    TriangleMesh rest = part.rest();
    double[] own = new double[part.particles()];
    double[] loads = new double[own.length];
    double alongWarp = fabric.warp() + SHEAR_LOAD * fabric.shear();
    double alongWeft = fabric.weft() + SHEAR_LOAD * fabric.shear();
    for (int t = 0; t < rest.triangleCount(); t++) {
      Threads threads = Threads.of(rest.triangle(t), part.cloth().grain());
      for (int k = 0; k < 3; k++) {
        own[rest.at(3 * t + k)] += fabric.density() * share(rest, 3 * t + k);
        for (int j = 0; j < 3; j++) {
          loads[rest.at(3 * t + k)] +=
              threads.area
                  * Math.abs(
                      alongWarp * threads.warp[k] * threads.warp[j]
                          + alongWeft * threads.weft[k] * threads.weft[j]);
        }
      }
    }
    double bound = MassScaling.apply(own, loads);
    System.arraycopy(own, 0, masses, part.firstParticle(), own.length);
    for (int t = 0; t < rest.triangleCount(); t++) {
      Threads threads = Threads.of(rest.triangle(t), part.cloth().grain());
      for (int k = 0; k < 3; k++) {
        int b = (k + 1) % 3;
        int c = (k + 2) % 3;
        double weight = -threads.area / own[rest.at(3 * t + k)];
        double[] numbers = {
          threads.warp[b],
          threads.warp[c],
          threads.weft[b],
          threads.weft[c],
          weight * threads.warp[k],
          weight * threads.weft[k]
        };
        int at = places[3 * (part.firstTriangle() + t) + k];
        packed[at] = part.firstParticle() + rest.at(3 * t + b);
        packed[at + SLICE] = part.firstParticle() + rest.at(3 * t + c);
        for (int i = 0; i < numbers.length; i++) {
          packed[at + (2 + i) * SLICE] = Float.floatToRawIntBits((float) numbers[i]);
        }
      }
    }
    return bound;
  }

  /**
   * Returns the area that is nearer to a corner than to the other two, or a fixed share of an
   * obtuse triangle.
   */
  private static double share(TriangleMesh mesh, int corner) {
    int next = Corners.next(corner);
    Vec3 origin = mesh.vertex(mesh.at(corner));
    Vec3 b = mesh.vertex(mesh.at(next)).minus(origin);
    Vec3 c = mesh.vertex(mesh.at(Corners.next(next))).minus(origin);
    double area = b.cross(c).length() / 2;
    double atB = b.dot(b.minus(c));
    double atC = c.dot(c.minus(b));
    if (b.dot(c) < 0 || atB < 0 || atC < 0) {
      return area / (b.dot(c) < 0 ? 2 : 4);
    }
    return (b.dot(b) * atC + c.dot(c) * atB) / (16 * area);
  }

  /** How much of each corner's position goes into a unit of the warp and of the weft. */
  private static final class Threads {
    final double[] warp = new double[3];
    final double[] weft = new double[3];
    double area;

    static Threads of(Triangle triangle, Vec3 grain) {
      Vec3 normal = triangle.normal().unit();
      List<Vec3> opposite =
          List.of(
              triangle.c().minus(triangle.b()),
              triangle.a().minus(triangle.c()),
              triangle.b().minus(triangle.a()));
      // In a triangle that faces along the grain, any direction will do.
      Vec3 across =
          normal.cross(normal.cross(grain).length() > 1e-3 ? grain : opposite.get(0)).unit();
      Vec3 along = across.cross(normal);
      Threads threads = new Threads();
      double area = triangle.area();
      for (int k = 0; k < 3; k++) {
        Vec3 gradient = normal.cross(opposite.get(k)).times(0.5 / area);
        threads.warp[k] = gradient.dot(along);
        threads.weft[k] = gradient.dot(across);
      }
      threads.area =
          area * Math.min(1, SLENDEREST * 2 * area / Math.pow(triangle.longestEdge(), 2));
      return threads;
    }
  }
}
