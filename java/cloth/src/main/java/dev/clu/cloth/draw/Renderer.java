package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLU;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.solver.Solver;
import org.jspecify.annotations.Nullable;

/**
 * Draws a solver's scene with the kernels in kernels/draw, so that only the picture leaves the
 * device. It borrows the solver, and the {@link CLU} that the solver runs on. Not thread-safe.
 */
public final class Renderer implements AutoCloseable {
  /** The buffers whose size follows the picture's. */
  private record Canvas(
      Viewport viewport, Workspace owner, Rasteriser.Target samples, CLBuffer<int[]> pixels) {}

  private final CLU clu;
  private final Workspace workspace;
  private final Mesh mesh;
  private final Rasteriser rasteriser;
  private final Lighting lighting;
  private final CLKernel shade;
  private @Nullable Canvas canvas;

  public Renderer(CLU clu, Solver solver) {
    this.clu = clu;
    Scene scene = solver.scene();
    workspace = new Workspace(clu);
    mesh = new Mesh(workspace, solver);
    rasteriser = new Rasteriser(workspace, mesh);
    double spacing = scene.material().stretch().restLength();
    lighting = new Lighting(workspace, scene.world(), spacing, mesh, rasteriser);
    shade = workspace.kernel(workspace.build("draw/shade.cl", Lighting.DEFINES), "shade");
  }

  /** Draws the state after the solver's queued steps, and waits for the picture. */
  public Picture draw(Camera camera, Viewport viewport) {
    Canvas target = canvasFor(viewport);
    mesh.update();
    lighting.update(camera.eye());
    rasteriser.draw(camera.projection(viewport), target.samples());
    Vec3 firstRay = camera.ray(viewport, 0, 0);
    workspace.launch(
        shade,
        Workspace.covering(viewport.width(), viewport.height()),
        lighting.stage,
        lighting.sunMap,
        lighting.skyMap,
        lighting.floorShade,
        rasteriser.projected(),
        mesh.side(),
        lighting.clothLight,
        target.samples().depths(),
        target.samples().owners(),
        camera.eye().toFloats(),
        firstRay.toFloats(),
        camera.ray(viewport, 1, 0).minus(firstRay).toFloats(),
        camera.ray(viewport, 0, 1).minus(firstRay).toFloats(),
        viewport.width(),
        viewport.height(),
        viewport.samples(),
        target.pixels());
    return new Picture(viewport.width(), viewport.height(), target.pixels().read());
  }

  private Canvas canvasFor(Viewport viewport) {
    if (canvas == null || !canvas.viewport().equals(viewport)) {
      releaseCanvas();
      Workspace owner = new Workspace(clu);
      int columns = viewport.sampleColumns();
      int rows = viewport.sampleRows();
      long count = (long) columns * rows;
      Rasteriser.Target samples =
          new Rasteriser.Target(columns, rows, owner.ints(count), owner.ints(count));
      CLBuffer<int[]> pixels = owner.ints((long) viewport.width() * viewport.height());
      canvas = new Canvas(viewport, owner, samples, pixels);
    }
    return canvas;
  }

  private void releaseCanvas() {
    if (canvas != null) {
      canvas.owner().close();
      canvas = null;
    }
  }

  @Override
  public void close() {
    releaseCanvas();
    workspace.close();
  }
}
