package dev.clu.cloth.mesh;

import dev.clu.cloth.model.TriangleMesh;

/** The triangles around each vertex of a mesh. */
public final class Fans {
  private Fans() {}

  /** Lists them as {@code normal_at} in particles.cl takes them. */
  public static int[] of(TriangleMesh mesh) {
    int corners = 3 * mesh.triangleCount();
    Grouping around = new Grouping(mesh.vertexCount(), corners, mesh::at);
    int header = mesh.vertexCount() + 1;
    int[] fans = new int[header + 2 * corners];
    for (int vertex = 0; vertex < header; vertex++) {
      fans[vertex] = header + 2 * around.starts[vertex];
    }
    for (int i = 0; i < corners; i++) {
      int next = Corners.next(around.items[i]);
      fans[header + 2 * i] = mesh.at(next);
      fans[header + 2 * i + 1] = mesh.at(Corners.next(next));
    }
    return fans;
  }
}
