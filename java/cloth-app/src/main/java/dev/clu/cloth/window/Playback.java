package dev.clu.cloth.window;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.solver.Run;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** A scene that is running in the window: its solver, renderer and camera, and the mouse's drag. */
final class Playback implements AutoCloseable {
  /** How far a drag across the picture's height turns the camera. */
  private static final double RADIANS_PER_HEIGHT = 4.5;

  /** What the sliders say. */
  record Tuning(Material material, @Nullable Wind wind) {}

  final Selection selection;
  final Run solver;
  final Renderer renderer;
  Camera camera;

  /** Null until a slider is moved. */
  @Nullable Tuning tuning;

  private int lastX;
  private int lastY;

  /** The depth at which the mouse holds the cloth; empty while it orbits. */
  private OptionalDouble grabDepth = OptionalDouble.empty();

  Playback(Selection selection, Device device, @Nullable Tuning kept) {
    this.selection = selection;
    SceneSpec scene = selection.file().scene(selection.size());
    camera = Camera.of(scene.view());
    solver = Run.start(device, scene);
    try {
      if (kept != null) {
        tune(kept);
      }
      renderer = Renderer.of(solver);
    } catch (RuntimeException | OutOfMemoryError e) {
      solver.close();
      throw e;
    }
  }

  void tune(Tuning other) {
    solver.change(other.material, other.wind);
    tuning = other;
  }

  /**
   * Starts a drag. It grabs the cloth if {@code mayGrab} is set and the pixel shows cloth, and
   * otherwise orbits the camera.
   */
  void press(int x, int y, boolean mayGrab, Viewport viewport) {
    lastX = x;
    lastY = y;
    grabDepth = mayGrab ? renderer.clothDepthAt(x, y) : OptionalDouble.empty();
    grabDepth.ifPresent(depth -> solver.grab(camera.pointAt(viewport, x, y, depth)));
  }

  void drag(int x, int y, Viewport viewport) {
    if (grabDepth.isPresent()) {
      solver.pullTo(camera.pointAt(viewport, x, y, grabDepth.getAsDouble()));
    } else {
      double perPixel = RADIANS_PER_HEIGHT / viewport.height();
      camera = camera.orbited((lastX - x) * perPixel, (y - lastY) * perPixel);
    }
    lastX = x;
    lastY = y;
  }

  void zoom(double factor) {
    camera = camera.zoomed(factor, solver.scene().view());
  }

  @Override
  public void close() {
    renderer.close();
    solver.close();
  }
}
