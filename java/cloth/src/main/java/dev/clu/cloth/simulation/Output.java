package dev.clu.cloth.simulation;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLU;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Fans;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.spi.Solver;
import org.jspecify.annotations.Nullable;

/**
 * One cloth's positions and normals on the device, which are worked out only when they are asked
 * for.
 */
final class Output {
  private final Workspace workspace;
  private final Solver solver;
  private final int index;
  private final TriangleMesh mesh;
  private final CLBuffer<float[]> positions;
  private final CLBuffer<float[]> normals;
  private @Nullable CLKernel findNormals;
  private boolean hasPositions;
  private boolean hasNormals;

  Output(Workspace workspace, Solver solver, int index, TriangleMesh mesh) {
    this.workspace = workspace;
    this.solver = solver;
    this.index = index;
    this.mesh = mesh;
    positions = workspace.floats(3L * mesh.vertexCount());
    normals = workspace.floats(3L * mesh.vertexCount());
  }

  void outdate() {
    hasPositions = false;
    hasNormals = false;
  }

  CLBuffer<float[]> positions() {
    if (!hasPositions) {
      solver.copyPositions(index, positions);
      hasPositions = true;
    }
    return positions;
  }

  CLBuffer<float[]> normals() {
    if (findNormals == null) {
      findNormals = workspace.kernel("woven/output.cl", "find_normals");
      CLU.setKernelArgs(
          findNormals, positions, workspace.ints(Fans.of(mesh)), mesh.vertexCount(), normals);
    }
    if (!hasNormals) {
      positions();
      workspace.launch(findNormals, Workspace.covering(mesh.vertexCount()));
      hasNormals = true;
    }
    return normals;
  }
}
