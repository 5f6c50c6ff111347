package dev.clu.cloth.mesh;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * A hierarchy of boxes over a mesh's triangles, for finding those near a point.
 *
 * <p>Nodes are in depth-first order, so a search needs no stack: it goes on to the next node if a
 * box is near, and otherwise skips to the end of that node's subtree. The shape of the tree is
 * fixed, and its boxes are fitted again when the vertices move.
 */
public final class TriangleTree {
  /**
   * The numbers in a node: its lower corner, the end of its subtree, its upper corner, and its
   * triangle or -1.
   */
  public static final int NODE_SIZE = 8;

  private static final int END = 3;
  private static final int UPPER = 4;
  private static final int TRIANGLE = 7;

  private final TriangleMesh mesh;

  /** Its integers are held as floats, which is exact within the limits of a mesh. */
  private final float[] nodes;

  private int count;

  /** Builds the tree, and fits it to the mesh. */
  public TriangleTree(TriangleMesh mesh) {
    this.mesh = mesh;
    nodes = new float[NODE_SIZE * (2 * mesh.triangleCount() - 1)];
    float[] centres = Vec3.pack(mesh.triangleCount(), t -> mesh.triangle(t).bounds().centre());
    split(IntStream.range(0, mesh.triangleCount()).toArray(), centres);
    float[] vertices = mesh.positions();
    fit(vertices, vertices);
  }

  private void split(int[] triangles, float[] centres) {
    int node = NODE_SIZE * count++;
    nodes[node + TRIANGLE] = triangles.length == 1 ? triangles[0] : -1;
    if (triangles.length > 1) {
      Vec3 size = Bounds.of(Arrays.stream(triangles).mapToObj(t -> Vec3.at(centres, t))).size();
      int axis = size.x() >= Math.max(size.y(), size.z()) ? 0 : size.y() >= size.z() ? 1 : 2;
      int[] sorted =
          Arrays.stream(triangles)
              .boxed()
              .sorted(Comparator.comparingDouble(t -> centres[3 * t + axis]))
              .mapToInt(t -> t)
              .toArray();
      split(Arrays.copyOfRange(sorted, 0, sorted.length / 2), centres);
      split(Arrays.copyOfRange(sorted, sorted.length / 2, sorted.length), centres);
    }
    nodes[node + END] = count;
  }

  /**
   * Fits the boxes round the mesh's whole way between two sets of vertices, and returns the nodes,
   * uncopied.
   */
  public float[] fit(float[] from, float[] to) {
    for (int node = nodes.length - NODE_SIZE; node >= 0; node -= NODE_SIZE) {
      int triangle = (int) nodes[node + TRIANGLE];
      for (int axis = 0; axis < 3; axis++) {
        float low = Float.POSITIVE_INFINITY;
        float high = Float.NEGATIVE_INFINITY;
        if (triangle >= 0) {
          for (int corner = 3 * triangle; corner < 3 * triangle + 3; corner++) {
            int at = 3 * mesh.at(corner) + axis;
            low = Math.min(low, Math.min(from[at], to[at]));
            high = Math.max(high, Math.max(from[at], to[at]));
          }
        } else {
          int left = node + NODE_SIZE;
          int right = NODE_SIZE * (int) nodes[left + END];
          low = Math.min(nodes[left + axis], nodes[right + axis]);
          high = Math.max(nodes[left + UPPER + axis], nodes[right + UPPER + axis]);
        }
        nodes[node + axis] = low;
        nodes[node + UPPER + axis] = high;
      }
    }
    return nodes;
  }

  /**
   * Returns the triangle with an area that is nearest to a point, or -1. The tree must not have
   * been fitted again.
   */
  public int nearest(Vec3 point) {
    int best = -1;
    double reach = Double.POSITIVE_INFINITY;
    for (int node = 0; node < nodes.length; ) {
      Vec3 low = new Vec3(nodes[node], nodes[node + 1], nodes[node + 2]);
      Vec3 high = new Vec3(nodes[node + UPPER], nodes[node + UPPER + 1], nodes[node + UPPER + 2]);
      boolean isNear = point.distanceTo(point.max(low).min(high)) < reach;
      int index = (int) nodes[node + TRIANGLE];
      if (isNear && index >= 0) {
        Triangle triangle = mesh.triangle(index);
        double distance = Triangles.distance(triangle, point, triangle.normal().unit());
        if (triangle.area() > 0 && distance < reach) {
          reach = distance;
          best = index;
        }
      }
      node = isNear ? node + NODE_SIZE : NODE_SIZE * (int) nodes[node + END];
    }
    return best;
  }
}
