package dev.clu.cloth.draw;

import static dev.clu.cloth.device.Workspace.covering;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Draws the mesh into depth buffers, with kernels/draw/raster.cl. */
final class Rasteriser {
  /**
   * Where to draw.
   *
   * @param depths receives the nearest depth at each sample
   * @param owners if given, receives the triangle that has that depth
   */
  record Target(int width, int height, CLBuffer<int[]> depths, @Nullable CLBuffer<int[]> owners) {}

  private final Workspace workspace;
  private final Mesh mesh;
  private final CLKernel project;
  private final CLKernel clear;
  private final CLKernel rasterise;
  private final CLBuffer<float[]> projected;

  Rasteriser(Workspace workspace, Mesh mesh) {
    this.workspace = workspace;
    this.mesh = mesh;
    CLProgram program = workspace.build("draw/raster.cl", Map.of());
    project = workspace.kernel(program, "project");
    clear = workspace.kernel(program, "clear");
    rasterise = workspace.kernel(program, "rasterise");
    projected = workspace.floats(4 * mesh.pointCount());
  }

  void draw(Projection projection, Target target) {
    int side = mesh.side();
    int width = target.width();
    int height = target.height();
    CLRange points = covering(side, side);
    workspace.launch(project, points, mesh.points(), side, projection.toFloats(), projected);
    workspace.launch(
        clear, covering(width, height), width, height, target.depths(), target.owners());
    workspace.launch(rasterise, points, projected, side, width, height, target.depths(), null);
    if (target.owners() != null) {
      workspace.launch(
          rasterise, points, projected, side, width, height, target.depths(), target.owners());
    }
  }

  /** Returns the mesh's points as the last {@link #draw} projected them. */
  CLBuffer<float[]> projected() {
    return projected;
  }
}
