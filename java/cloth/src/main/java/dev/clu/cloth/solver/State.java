package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.geometry.TriangleMesh;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Shape;
import org.jspecify.annotations.Nullable;

/**
 * The cloth's state on the device, which survives a change of material: its particles,
 * double-buffered, and which of its springs have broken. Other kernels may read it between steps.
 */
public final class State {
  private final Workspace workspace;
  private final Cloth cloth;
  private final Layout layout;
  private final @Nullable CLBuffer<int[]> fans;
  final @Nullable CLBuffer<float[]> mobility;
  private CLBuffer<float[]> current;
  private CLBuffer<float[]> spare;
  private @Nullable CLBuffer<float[]> intact;

  State(Workspace workspace, Cloth cloth) {
    this.workspace = workspace;
    this.cloth = cloth;
    Shape shape = cloth.shape();
    layout = Layout.of(shape);
    current = workspace.floats(layout.stateFloats());
    spare = workspace.floats(layout.stateFloats());
    mobility = shape.pins().isEmpty() ? null : workspace.floats(layout.mobility(shape.pins()));
    fans =
        shape instanceof Garment garment ? workspace.ints(fans(garment.model().surface())) : null;
    reset();
  }

  /** Lists the triangles around each vertex, as {@code normal_at} in particles.cl takes them. */
  private static int[] fans(TriangleMesh mesh) {
    int corners = 3 * mesh.triangleCount();
    Grouping around = new Grouping(mesh.vertexCount(), corners, mesh::at);
    int header = mesh.vertexCount() + 1;
    int[] fans = new int[header + 2 * corners];
    for (int vertex = 0; vertex < header; vertex++) {
      fans[vertex] = header + 2 * around.starts[vertex];
    }
    for (int i = 0; i < corners; i++) {
      int next = TriangleMesh.next(around.items[i]);
      fans[header + 2 * i] = mesh.at(next);
      fans[header + 2 * i + 1] = mesh.at(TriangleMesh.next(next));
    }
    return fans;
  }

  void reset() {
    layout.write(cloth, current);
    restoreSprings();
  }

  private void restoreSprings() {
    if (intact != null) {
      intact.fill(new float[] {1});
    }
  }

  /** Returns the kernels' {@code intact}, which is made at first use; null if nothing tears. */
  @Nullable CLBuffer<float[]> intact(long springs) {
    if (intact == null && cloth.tears()) {
      intact = workspace.floats(springs);
      restoreSprings();
    }
    return intact;
  }

  void pass(Stepper stepper, int steps) {
    stepper.pass(current, spare, steps);
    CLBuffer<float[]> stepped = spare;
    spare = current;
    current = stepped;
  }

  /** Returns the buffer that holds the particles. It is valid only until the next step. */
  public CLBuffer<float[]> particles() {
    return current;
  }

  public Layout layout() {
    return layout;
  }

  /**
   * Returns the triangles around each vertex of a mesh, as particles.cl takes them; null for a
   * sheet.
   */
  public @Nullable CLBuffer<int[]> fans() {
    return fans;
  }

  /** Returns the distance beyond which a neighbour has been torn away. */
  public float tornLength() {
    // A mesh's edges differ in length, so only one that is far above the typical length counts as
    // torn.
    double longest = cloth.shape().spacing() * (fans == null ? 1 : 4);
    return (float) (longest * (1 + cloth.tearStrain()));
  }

  /** Returns the range of a kernel that has a work-item for each particle. */
  CLRange eachParticle() {
    return Workspace.covering(layout.particles());
  }
}
