package dev.clu.cloth.simulation;

import dev.clu.cloth.model.Cloth;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Counts the edges that pass through a triangle with which they share no vertex. It works in
 * doubles, and shares no code with the solver.
 */
public final class Crossings {
  private record Face(int[] vertices, double[][] corners, double[] low, double[] high) {}

  private final List<Face> faces = new ArrayList<>();
  private int vertices;

  /** Returns the count among all of a simulation's cloths. */
  public static int in(Simulation simulation) {
    Crossings crossings = new Crossings();
    for (Cloth cloth : simulation.getScene().cloths()) {
      crossings.add(cloth, simulation.getPositions(cloth));
    }
    return crossings.count();
  }

  /** Adds a cloth's triangles, with its vertices at these positions. */
  public void add(Cloth cloth, float[] positions) {
    for (int t = 0; t < cloth.rest().triangleCount(); t++) {
      int[] own = new int[3];
      double[][] corners = new double[3][3];
      double[] low = {1e300, 1e300, 1e300};
      double[] high = {-1e300, -1e300, -1e300};
      for (int k = 0; k < 3; k++) {
        int vertex = cloth.rest().at(3 * t + k);
        own[k] = vertices + vertex;
        for (int axis = 0; axis < 3; axis++) {
          corners[k][axis] = positions[3 * vertex + axis];
          low[axis] = Math.min(low[axis], corners[k][axis]);
          high[axis] = Math.max(high[axis], corners[k][axis]);
        }
      }
      faces.add(new Face(own, corners, low, high));
    }
    vertices += cloth.rest().vertexCount();
  }

  /** Returns the count. An edge counts once for each of its triangles. */
  public int count() {
    faces.sort(Comparator.comparingDouble(face -> face.low[0]));
    int count = 0;
    for (int i = 0; i < faces.size(); i++) {
      Face a = faces.get(i);
      for (int j = i + 1; j < faces.size() && faces.get(j).low[0] <= a.high[0]; j++) {
        Face b = faces.get(j);
        if (a.low[1] <= b.high[1]
            && b.low[1] <= a.high[1]
            && a.low[2] <= b.high[2]
            && b.low[2] <= a.high[2]) {
          count += sidesThrough(a, b) + sidesThrough(b, a);
        }
      }
    }
    return count;
  }

  private static int sidesThrough(Face piercing, Face pierced) {
    double[][] c = pierced.corners;
    int count = 0;
    for (int k = 0; k < 3; k++) {
      if (has(pierced, piercing.vertices[k]) || has(pierced, piercing.vertices[(k + 1) % 3])) {
        continue;
      }
      double[] p = piercing.corners[k];
      double[] q = piercing.corners[(k + 1) % 3];
      if (volume(c[0], c[1], c[2], p) * volume(c[0], c[1], c[2], q) < 0) {
        double[] turns = {
          volume(p, q, c[0], c[1]), volume(p, q, c[1], c[2]), volume(p, q, c[2], c[0])
        };
        boolean isInside =
            (turns[0] >= 0 && turns[1] >= 0 && turns[2] >= 0)
                || (turns[0] <= 0 && turns[1] <= 0 && turns[2] <= 0);
        count += isInside ? 1 : 0;
      }
    }
    return count;
  }

  private static boolean has(Face face, int vertex) {
    return face.vertices[0] == vertex || face.vertices[1] == vertex || face.vertices[2] == vertex;
  }

  /** Returns six times the signed volume of a tetrahedron. */
  private static double volume(double[] a, double[] b, double[] c, double[] d) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
      int j = (i + 1) % 3;
      int k = (i + 2) % 3;
      sum += (b[i] - a[i]) * ((c[j] - a[j]) * (d[k] - a[k]) - (c[k] - a[k]) * (d[j] - a[j]));
    }
    return sum;
  }
}
