package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.solver.Run;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Draws a solver's scene with the kernels in kernels/draw, so that only the picture leaves the
 * device. It borrows the solver. Not thread-safe.
 */
public final class Renderer implements AutoCloseable {
  /** The struct {@code Appearance}. */
  record Appearance(int showsStrain, int clothTriangles) {}

  /** The buffers whose size follows the picture's. */
  private record Canvas(
      Viewport viewport,
      Workspace owner,
      CLBuffer<int[]> depths,
      CLBuffer<int[]> triangleIds,
      CLBuffer<int[]> pixels) {}

  private final Workspace workspace;
  private final StageTransform transform;
  private final Surface surface;
  private final Rasteriser rasteriser;
  private final Lighting lighting;
  private final CLKernel shade;
  private final AtomicReference<int @Nullable []> released = new AtomicReference<>();
  private boolean showsStrain;
  private @Nullable Canvas canvas;

  /** Returns a renderer of what {@code solver} simulates, which the caller closes. */
  public static Renderer of(Run solver) {
    return Workspace.fill(solver.device(), workspace -> new Renderer(workspace, solver));
  }

  private Renderer(Workspace workspace, Run solver) {
    this.workspace = workspace;
    transform = StageTransform.of(solver.scene());
    surface = new Surface(workspace, solver, transform);
    rasteriser = new Rasteriser(workspace, surface);
    lighting = new Lighting(workspace, transform.hasFloor(), surface, rasteriser);
    shade = workspace.kernel("draw/shade.cl", "shade", Lighting.DEFINES);
  }

  /** Chooses between the cloth's own colours and those of its strain. */
  public void showStrain(boolean shows) {
    showsStrain = shows;
  }

  /** Draws the state after the solver's queued steps, and waits for the picture. */
  public Picture draw(Camera view, Viewport viewport) {
    Canvas target = canvasFor(viewport);
    Camera camera = transform.toStage(view);
    surface.update(showsStrain);
    lighting.update(camera.eye());
    rasteriser.draw(
        camera.projection(viewport),
        surface.depthBias,
        new Rasteriser.Target(
            viewport.sampleColumns(),
            viewport.sampleRows(),
            target.depths(),
            target.triangleIds()));
    Vec3 firstRay = camera.ray(viewport, 0, 0);
    workspace.launch(
        shade,
        Workspace.covering(viewport.width(), viewport.height()),
        lighting.stage,
        new Appearance(showsStrain ? 1 : 0, surface.clothTriangles),
        lighting.floorShade,
        rasteriser.projected,
        surface.corners,
        surface.rest,
        surface.dyes,
        surface.strains,
        lighting.light,
        target.depths(),
        target.triangleIds(),
        surface.depthBias,
        camera.eye().toFloats(),
        firstRay.toFloats(),
        camera.ray(viewport, 1, 0).minus(firstRay).toFloats(),
        camera.ray(viewport, 0, 1).minus(firstRay).toFloats(),
        new int[] {viewport.width(), viewport.height()},
        viewport.samples(),
        target.pixels());
    int count = viewport.width() * viewport.height();
    int[] spare = released.getAndSet(null);
    int[] pixels = spare != null && spare.length == count ? spare : new int[count];
    target.pixels().read(pixels);
    return new Picture(viewport.width(), viewport.height(), pixels, released::set);
  }

  /** Returns the depth in metres of the cloth at a pixel of the last picture, if it shows there. */
  public OptionalDouble clothDepthAt(int x, int y) {
    if (canvas == null
        || x < 0
        || y < 0
        || x >= canvas.viewport().width()
        || y >= canvas.viewport().height()) {
      return OptionalDouble.empty();
    }
    Viewport viewport = canvas.viewport();
    long sample = ((long) y * viewport.sampleColumns() + x) * viewport.samples();
    int[] found = new int[2];
    canvas.triangleIds().read(sample, found, 0, 1);
    canvas.depths().read(sample, found, 1, 1);
    return found[0] >= 0 && found[0] < surface.clothTriangles
        ? OptionalDouble.of(Float.intBitsToFloat(found[1]) / transform.scale())
        : OptionalDouble.empty();
  }

  private Canvas canvasFor(Viewport viewport) {
    if (canvas == null || !canvas.viewport().equals(viewport)) {
      releaseCanvas();
      long samples = (long) viewport.sampleColumns() * viewport.sampleRows();
      long pixels = (long) viewport.width() * viewport.height();
      canvas =
          Workspace.fill(
              workspace.device(),
              owner ->
                  new Canvas(
                      viewport,
                      owner,
                      owner.ints(samples),
                      owner.ints(samples),
                      owner.ints(pixels)));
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
