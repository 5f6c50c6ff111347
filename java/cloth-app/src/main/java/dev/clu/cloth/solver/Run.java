package dev.clu.cloth.solver;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.Particles;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Script;
import dev.clu.cloth.scene.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A scene that is being simulated, whichever solver it takes. It doesn't close its device. Not
 * thread-safe.
 */
public interface Run extends AutoCloseable {
  /** Starts a scene on the solver for its version. */
  static Run start(Device device, SceneSpec scene) {
    Script script = scene.script();
    return script == null
        ? new SpringSolver(device, scene)
        : Workspace.fill(device, workspace -> new LibraryRun(workspace, scene, script));
  }

  /** Goes back to the scene's start. */
  void reset();

  /**
   * Goes on from the present state with another wind, and another material of the same version in
   * the first cloth.
   */
  void change(Material material, @Nullable Wind wind);

  /** Queues a number of steps. */
  void step(int count);

  /** Waits for the queued steps, and throws a {@link Failure} if the simulation has diverged. */
  void requireFinite();

  /** Returns what the user should be told about the run, and hasn't been since its start. */
  default List<String> takeWarnings() {
    return List.of();
  }

  /** Takes hold of the cloth around a point. */
  void grab(Vec3 point);

  /** Pulls the grabbed point towards {@code point}. Does nothing if the cloth isn't grabbed. */
  void pullTo(Vec3 point);

  void releaseGrab();

  /** Returns x, y and z of each particle of each cloth in turn, after the queued steps. */
  float[] positions();

  /** Returns a cloth's particles after the queued steps, for the kernels that draw. */
  Particles particles(int cloth);

  /** Returns how many steps have been queued since the start. */
  long steps();

  Timing timing();

  SceneSpec scene();

  Device device();

  /** Returns how many whole frames have been queued since the start. */
  default int frame() {
    return (int) (steps() / timing().stepsPerFrame());
  }

  default int stepsLeftInFrame() {
    return (int) (timing().stepsPerFrame() - steps() % timing().stepsPerFrame());
  }

  default double seconds() {
    return steps() * timing().step();
  }

  @Override
  void close();
}
