package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.solver.Solver;
import java.util.Map;

/** The grid of points that is drawn for a solver's sheet; see kernels/draw/mesh.cl. */
final class Mesh {
  private static final int MIN_SIDE = 96;
  private static final int MAX_SIDE = 1024;

  private final Workspace workspace;
  private final Solver solver;
  private final int subdivision;
  private final int side;
  private final CLKernel sampleSheet;
  private final CLBuffer<float[]> points;

  Mesh(Workspace workspace, Solver solver) {
    this.workspace = workspace;
    this.solver = solver;
    int cells = solver.layout().size() - 1;
    subdivision = Workspace.ceilDiv(MIN_SIDE - 1, cells);
    side = Math.min(cells * subdivision + 1, MAX_SIDE);
    sampleSheet = workspace.kernel(workspace.build("draw/mesh.cl", Map.of()), "sample_sheet");
    points = workspace.floats(4 * pointCount());
  }

  /** Queues the move of the points to where the particles now are. */
  void update() {
    workspace.launch(
        sampleSheet,
        Workspace.covering(side, side),
        solver.state(),
        solver.layout().size(),
        solver.layout().pitch(),
        side,
        points);
  }

  int side() {
    return side;
  }

  long pointCount() {
    return (long) side * side;
  }

  /** Returns how many of the mesh's cells lie along one of the sheet's. */
  int subdivision() {
    return subdivision;
  }

  CLBuffer<float[]> points() {
    return points;
  }
}
