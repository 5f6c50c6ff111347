package dev.clu.cloth.mesh;

import dev.clu.cloth.model.TriangleMesh;

/**
 * Steps round a triangle. A <em>corner</em> is one triangle's use of a vertex. A <em>side</em> is
 * its use of an edge, and has the number of the corner that it starts at.
 */
public final class Corners {
  private Corners() {}

  /** Returns the corner after this one in its triangle. */
  public static int next(int corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
  }

  /** Returns the vertex that is opposite a side. */
  public static int opposite(TriangleMesh mesh, int side) {
    return mesh.at(next(next(side)));
  }
}
