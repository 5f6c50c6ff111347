package dev.clu.cloth.woven;

import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What resists bending: the rotation-free shell triangle of Oñate and Zárate, made linear.
 *
 * <p>A triangle's <em>patch</em> is its own three vertices and the far vertex of each neighbour.
 * Across each side, a fixed mixture of four of them is zero while the cloth is flat, and as long as
 * the angle when it folds. The three angles give the triangle's curvature as a tensor, and the
 * energy is half the bending stiffness times its square. So no direction of the mesh is stiffer
 * than another.
 */
final class Bending {
  /** The particles in a patch. */
  static final int PATCH = 6;

  /** The planes of constants in kernels/woven/bend.cl: three for each hinge, and a matrix. */
  static final int PATCH_FLOATS = 18;

  /** Each patch's particles, in planes, where a missing neighbour is its first again. */
  final int[] particles;

  /** Each triangle's three neighbours, where a missing one is itself. */
  final int[] neighbours;

  final float[] constants;

  /** No vibration has a greater stiffness for each unit of mass. */
  final double stiffest;

  private final Assembly assembly;
  private final double[] loads;

  Bending(Assembly assembly, List<Fabric> fabrics, double[] masses) {
    this.assembly = assembly;
    particles = new int[PATCH * assembly.triangles];
    neighbours = new int[3 * assembly.triangles];
    constants = new float[PATCH_FLOATS * assembly.triangles];
    loads = new double[assembly.particles];
    for (int i = 0; i < fabrics.size(); i++) {
      Assembly.Part part = assembly.parts.get(i);
      Edges edges = new Edges(part.rest());
      for (int t = 0; t < part.rest().triangleCount(); t++) {
        add(part, edges, t, fabrics.get(i).bend());
      }
    }
    stiffest =
        IntStream.range(0, loads.length)
            .filter(i -> !assembly.isPinned.get(i))
            .mapToDouble(i -> loads[i] / masses[i])
            .max()
            .orElse(0);
  }

  private void add(Assembly.Part part, Edges edges, int t, double stiffness) {
    TriangleMesh rest = part.rest();
    int patch = part.firstTriangle() + t;
    Vec3[] directions = new Vec3[3];
    double[] weights = new double[3];
    double[][] hinges = new double[3][PATCH];
    for (int k = 0; k < 3; k++) {
      int side = 3 * t + k;
      int twin = edges.twin(side);
      Vec3 from = rest.vertex(rest.at(side));
      Vec3 edge = rest.vertex(rest.at(Corners.next(side))).minus(from);
      directions[k] = edge.unit();
      particles[k * assembly.triangles + patch] = part.firstParticle() + rest.at(side);
      particles[(3 + k) * assembly.triangles + patch] =
          part.firstParticle() + (twin < 0 ? rest.at(3 * t) : Corners.opposite(rest, twin));
      neighbours[3 * patch + k] = part.firstTriangle() + (twin < 0 ? t : twin / 3);
      if (twin >= 0) {
        double near =
            addWing(
                hinges[k],
                k,
                (k + 2) % 3,
                edge,
                rest.vertex(Corners.opposite(rest, side)).minus(from));
        double beyond =
            addWing(
                hinges[k], k, 3 + k, edge, rest.vertex(Corners.opposite(rest, twin)).minus(from));
        // Beside a clamp, all of the angle is this triangle's curvature.
        weights[k] = 2 / (near + (isClamped(part, twin / 3) ? 0 : beyond));
        weights[k] *=
            Math.min(1, Math.pow(Membrane.SLENDEREST * Math.min(near, beyond) / edge.length(), 2));
      }
    }
    double scale = isClamped(part, t) ? 0 : stiffness * rest.triangle(t).area();
    double[][] matrix = coupling(directions, weights, scale);
    for (int k = 0; k < 3; k++) {
      int[] others = {(k + 1) % 3, (k + 2) % 3, 3 + k};
      for (int j = 0; j < 3; j++) {
        constants[(3 * k + j) * assembly.triangles + patch] = (float) hinges[k][others[j]];
        constants[(9 + 3 * k + j) * assembly.triangles + patch] = (float) matrix[k][j];
      }
    }
    addLoads(patch, hinges, matrix);
  }

  /** Adds the slope of one triangle at side k to its hinge, and returns the triangle's height. */
  private static double addWing(double[] hinge, int k, int tip, Vec3 edge, Vec3 toTip) {
    double height = edge.cross(toTip).length() / edge.length();
    double foot = edge.dot(toTip) / edge.dot(edge);
    hinge[tip] += 1 / height;
    hinge[k] -= (1 - foot) / height;
    hinge[(k + 1) % 3] -= foot / height;
    return height;
  }

  /**
   * Returns the matrix of the energy in the three angles. At a rim, the angle is whatever makes
   * that least.
   */
  private static double[][] coupling(Vec3[] directions, double[] weights, double scale) {
    double[][] matrix = new double[3][3];
    for (int i = 0; i < 9; i++) {
      matrix[i / 3][i % 3] = Math.pow(directions[i / 3].dot(directions[i % 3]), 2);
    }
    for (int free = 0; free < 3; free++) {
      double[] row = matrix[free].clone();
      for (int i = 0; i < 9 && weights[free] == 0 && row[free] > 1e-9; i++) {
        matrix[i / 3][i % 3] -= row[i / 3] * row[i % 3] / row[free];
      }
    }
    for (int i = 0; i < 9; i++) {
      matrix[i / 3][i % 3] *= scale * weights[i / 3] * weights[i % 3];
    }
    return matrix;
  }

  /** Adds the patch's share of Gershgorin's bound. */
  private void addLoads(int patch, double[][] hinges, double[][] matrix) {
    for (int row = 0; row < PATCH; row++) {
      for (int column = 0; column < PATCH; column++) {
        double entry = 0;
        for (int i = 0; i < 9; i++) {
          entry += hinges[i / 3][row] * matrix[i / 3][i % 3] * hinges[i % 3][column];
        }
        loads[particles[row * assembly.triangles + patch]] += Math.abs(entry);
      }
    }
  }

  private boolean isClamped(Assembly.Part part, int triangle) {
    return IntStream.range(3 * triangle, 3 * triangle + 3)
        .allMatch(corner -> assembly.isPinned.get(part.firstParticle() + part.rest().at(corner)));
  }
}
