package dev.clu.cloth.geometry;

import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.mesh.Triangles;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.BitSet;

/**
 * The distance to a mesh at the points of a lattice, x first and z last: negative inside a closed
 * mesh, and cut off at {@code reach}. The lattice extends at least that far beyond the mesh.
 */
public final class DistanceField {
  /**
   * The lattice's offset, in cells. It keeps lattice points off the round coordinates at which a
   * mesh's edges tend to lie.
   */
  private static final Vec3 SKEW = new Vec3(0.2718281, 0.3141592, 0.1414213);

  private final Vec3 origin;
  private final double cell;
  private final int[] counts;
  private final float[] distances;

  /** {@code cell} is the distance between the lattice's points. */
  public DistanceField(TriangleMesh mesh, double cell, double reach) {
    this.cell = cell;
    Bounds bounds = mesh.bounds().grown(reach);
    origin = bounds.min().minus(SKEW.times(cell));
    Vec3 far = inCells(bounds.max());
    counts = new int[] {(int) far.x() + 2, (int) far.y() + 2, (int) far.z() + 2};
    distances = new float[counts[0] * counts[1] * counts[2]];
    Arrays.fill(distances, (float) reach);
    BitSet crossings = new BitSet();
    for (int t = 0; t < mesh.triangleCount(); t++) {
      Triangle real = mesh.triangle(t);
      Triangle triangle = new Triangle(inCells(real.a()), inCells(real.b()), inCells(real.c()));
      lowerDistances(triangle, reach / cell);
      markCrossings(triangle, crossings);
    }
    if (new Edges(mesh).isClosed()) {
      negateInside(crossings);
    }
  }

  public Vec3 origin() {
    return origin;
  }

  /** Returns the number of points along each axis. */
  public int[] counts() {
    return counts.clone();
  }

  /** Returns the distances without copying them. The caller must not change them. */
  public float[] distances() {
    return distances;
  }

  private Vec3 inCells(Vec3 point) {
    return point.minus(origin).times(1 / cell);
  }

  private int index(int x, int y, int z) {
    return (z * counts[1] + y) * counts[0] + x;
  }

  /** Lowers the distances around a triangle. Most points are settled by a cheap lower bound. */
  private void lowerDistances(Triangle triangle, double reach) {
    Vec3 normal = triangle.normal().unit();
    Bounds own = triangle.bounds();
    Bounds near = own.grown(reach);
    for (int z = (int) near.min().z() + 1; z <= near.max().z(); z++) {
      for (int y = (int) near.min().y() + 1; y <= near.max().y(); y++) {
        for (int x = (int) near.min().x() + 1; x <= near.max().x(); x++) {
          Vec3 p = new Vec3(x, y, z);
          int index = index(x, y, z);
          double known = distances[index] / cell;
          if (Math.abs(p.minus(triangle.a()).dot(normal)) < known
              && p.distanceTo(p.max(own.min()).min(own.max())) < known) {
            distances[index] =
                (float) (Math.min(known, Triangles.distance(triangle, p, normal)) * cell);
          }
        }
      }
    }
  }

  /** On each line along x that meets the triangle, toggles the first point past it. */
  private void markCrossings(Triangle triangle, BitSet crossings) {
    Vec3 normal = triangle.normal();
    Vec3 view = Vec3.X.times(Math.signum(normal.x()));
    Bounds own = triangle.bounds();
    for (int z = (int) own.min().z() + 1; z <= own.max().z() && normal.x() != 0; z++) {
      for (int y = (int) own.min().y() + 1; y <= own.max().y(); y++) {
        Vec3 line = new Vec3(0, y, z);
        if (Triangles.covers(triangle, line, view)) {
          double x = triangle.a().minus(line).dot(normal) / normal.x();
          crossings.flip(
              index((int) Math.max(own.min().x(), Math.min(x, own.max().x())) + 1, y, z));
        }
      }
    }
  }

  private void negateInside(BitSet crossings) {
    boolean isInside = false;
    for (int index = 0; index < distances.length; index++) {
      isInside = (isInside && index % counts[0] != 0) ^ crossings.get(index);
      distances[index] *= isInside ? -1 : 1;
    }
  }
}
