package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Wind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Advances a scene on a device, where the particles stay between steps. It doesn't close the
 * device. Not thread-safe.
 */
public final class Solver implements AutoCloseable {
  private final Device device;
  private final StepKernel kernel;
  private final Workspace workspace;
  private final State state;
  private final Obstacles obstacles;
  private final CLKernel findNonFinite;
  private final CLBuffer<int[]> nonFiniteFlag;
  private Scene scene;
  private Dynamics dynamics;
  private @Nullable Grab activeGrab;
  private long steps;

  /** Starts the scene, on the kernel that is tuned for the device. */
  public Solver(Device device, Scene scene) {
    this(device, scene, StepKernel.tunedFor(device, scene.shape()));
  }

  /** Starts the scene, on the given kernel if its cloth is a sheet. */
  public Solver(Device device, Scene scene, StepKernel kernel) {
    this.device = device;
    this.scene = scene;
    this.kernel = kernel;
    workspace = new Workspace(device);
    try {
      state = new State(workspace, scene.cloth());
      obstacles = new Obstacles(workspace, scene);
      findNonFinite = workspace.kernel("cloth/check.cl", "find_non_finite");
      nonFiniteFlag = workspace.ints(1);
      dynamics = Dynamics.create(device, scene, state, obstacles, kernel);
    } catch (RuntimeException | OutOfMemoryError e) {
      workspace.close();
      throw e;
    }
  }

  /** Goes back to the scene's start. */
  public void reset() {
    releaseGrab();
    state.reset();
    nonFiniteFlag.write(new int[1]);
    steps = 0;
  }

  /** Goes on from the present state with another material and wind. */
  public void change(Fabric fabric, @Nullable Wind wind) {
    Scene changed = scene.with(fabric, wind);
    Dynamics replacement = Dynamics.create(device, changed, state, obstacles, kernel);
    steps = steps * replacement.timing.stepsPerFrame() / timing().stepsPerFrame();
    dynamics.close();
    dynamics = replacement;
    scene = changed;
  }

  /** Queues a number of steps. */
  public void step(int count) {
    List<Effect> effects = new ArrayList<>(dynamics.effects);
    if (activeGrab != null) {
      effects.add(activeGrab.effect(timing().step()));
    }
    for (long end = steps + count; steps < end; ) {
      long run = Math.min(end - steps, dynamics.stepper.stepsPerPass());
      for (Effect effect : effects) {
        if (steps % effect.period() == 0) {
          effect.launch().accept(steps * timing().step());
        }
        run = Math.min(run, effect.period() - steps % effect.period());
      }
      state.pass(dynamics.stepper, (int) run);
      steps += run;
    }
  }

  /** Waits for the queued steps. */
  public void finish() {
    workspace.finish();
  }

  /** Waits for the queued steps, and throws a {@link Failure} if the simulation has diverged. */
  public void requireFinite() {
    workspace.launch(
        findNonFinite, state.eachParticle(), state.particles(), state.layout(), nonFiniteFlag);
    if (nonFiniteFlag.read()[0] != 0) {
      String cause =
          scene.fixedTiming() != null
              ? "the scene's fixed step is too long for its springs; shorten it, or leave it out"
              : "a speed or a force is far too large for the cloth; check the scene's units";
      long frame = Math.floorDiv(steps - 1, timing().stepsPerFrame()) + 1;
      throw new Failure(
          "the cloth blew up in frame "
              + frame
              + ", and its state is no longer finite. Most likely "
              + cause);
    }
  }

  /** Takes hold of the cloth around a point. */
  public void grab(Vec3 point) {
    releaseGrab();
    activeGrab = new Grab(device, state, positions(), point, scene.shape().bounds().longestSide());
  }

  /** Pulls the grabbed point towards {@code point}. Does nothing if the cloth isn't grabbed. */
  public void pullTo(Vec3 point) {
    if (activeGrab != null) {
      activeGrab.moveTo(point);
    }
  }

  public void releaseGrab() {
    if (activeGrab != null) {
      activeGrab.close();
      activeGrab = null;
    }
  }

  /** Returns x, y and z of each particle in turn, after the queued steps. */
  public float[] positions() {
    return state.layout().read(state.particles(), Layout.Field.POSITION);
  }

  /** Returns the velocities, in the same form as {@link #positions}. */
  public float[] velocities() {
    return state.layout().read(state.particles(), Layout.Field.VELOCITY);
  }

  /** Returns how many whole frames have been queued since the start. */
  public int frame() {
    return (int) (steps / timing().stepsPerFrame());
  }

  public int stepsLeftInFrame() {
    return (int) (timing().stepsPerFrame() - steps % timing().stepsPerFrame());
  }

  public Timing timing() {
    return dynamics.timing;
  }

  public State state() {
    return state;
  }

  public Scene scene() {
    return scene;
  }

  public Device device() {
    return device;
  }

  @Override
  public void close() {
    releaseGrab();
    dynamics.close();
    workspace.close();
  }
}
