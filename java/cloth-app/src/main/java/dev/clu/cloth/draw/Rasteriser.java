package dev.clu.cloth.draw;

import static dev.clu.cloth.device.Workspace.covering;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import org.jspecify.annotations.Nullable;

/** Draws the surface into depth buffers, with kernels/draw/raster.cl. */
final class Rasteriser {
  /**
   * Where to draw.
   *
   * @param depths receives the nearest depth at each sample
   * @param triangleIds if given, receives the triangle that has that depth
   */
  record Target(
      int width, int height, CLBuffer<int[]> depths, @Nullable CLBuffer<int[]> triangleIds) {}

  private static final String FILE = "draw/raster.cl";

  private final Workspace workspace;
  private final Surface surface;
  private final CLKernel project;
  private final CLKernel clear;
  private final CLKernel rasterise;

  /** The surface's points as the last {@link #draw} projected them. */
  final CLBuffer<float[]> projected;

  Rasteriser(Workspace workspace, Surface surface) {
    this.workspace = workspace;
    this.surface = surface;
    project = workspace.kernel(FILE, "project");
    clear = workspace.kernel(FILE, "clear");
    rasterise = workspace.kernel(FILE, "rasterise");
    projected = workspace.floats(4L * surface.pointCount);
  }

  /**
   * Queues the drawing of the surface into a target. {@code depthBias} is added to the depth of the
   * colliders.
   */
  void draw(Projection projection, float depthBias, Target target) {
    workspace.launch(
        project,
        covering(surface.pointCount),
        surface.points,
        surface.clothPoints,
        surface.pointCount,
        projection.toFloats(),
        depthBias,
        projected);
    workspace.launch(
        clear,
        covering(target.width(), target.height()),
        target.width(),
        target.height(),
        target.depths(),
        target.triangleIds());
    rasterise(target, null);
    if (target.triangleIds() != null) {
      rasterise(target, target.triangleIds());
    }
  }

  private void rasterise(Target target, @Nullable CLBuffer<int[]> triangleIds) {
    workspace.launch(
        rasterise,
        covering(surface.triangleCount),
        projected,
        surface.corners,
        surface.triangleCount,
        surface.strains,
        surface.tears() ? surface.clothTriangles : 0,
        target.width(),
        target.height(),
        target.depths(),
        triangleIds);
  }
}
