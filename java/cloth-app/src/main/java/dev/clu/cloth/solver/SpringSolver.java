package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.Grab;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.Particles;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Timing;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Advances a scene of version 1 on a device, where the particles stay between steps. It doesn't
 * close the device. Not thread-safe.
 */
public final class SpringSolver implements Run {
  private final Device device;
  private final StepKernel kernel;
  private final Workspace workspace;
  private final State state;
  private final Obstacles obstacles;
  private final CLKernel findNonFinite;
  private final CLBuffer<int[]> nonFiniteFlag;
  private SceneSpec scene;
  private Dynamics dynamics;
  private @Nullable Grab activeGrab;
  private long steps;

  /** Starts the scene, on the kernel that is tuned for the device. */
  public SpringSolver(Device device, SceneSpec scene) {
    this(device, scene, StepKernel.tunedFor(device, scene.shape()));
  }

  /** Starts the scene, on the given kernel if its cloth is a sheet. */
  public SpringSolver(Device device, SceneSpec scene, StepKernel kernel) {
    this.device = device;
    this.scene = scene;
    this.kernel = kernel;
    workspace = new Workspace(device);
    try {
      state = new State(workspace, scene.cloth());
      obstacles = new Obstacles(workspace, scene);
      findNonFinite = workspace.kernel("springs/check.cl", "find_non_finite");
      nonFiniteFlag = workspace.ints(1);
      dynamics = Dynamics.create(device, scene, state, obstacles, kernel);
    } catch (RuntimeException | OutOfMemoryError e) {
      workspace.close();
      throw e;
    }
  }

  @Override
  public void reset() {
    releaseGrab();
    state.reset();
    nonFiniteFlag.write(new int[1]);
    steps = 0;
  }

  @Override
  public void change(Material material, @Nullable Wind wind) {
    SceneSpec changed = scene.with(material, wind);
    Dynamics replacement = Dynamics.create(device, changed, state, obstacles, kernel);
    steps = steps * replacement.timing.stepsPerFrame() / timing().stepsPerFrame();
    dynamics.close();
    dynamics = replacement;
    scene = changed;
  }

  @Override
  public void step(int count) {
    List<Effect> effects = new ArrayList<>(dynamics.effects);
    if (activeGrab != null) {
      Grab grab = activeGrab;
      effects.add(new Effect(Grab.PERIOD, seconds -> grab.pull(timing().step())));
    }
    for (long end = steps + count; steps < end; ) {
      long run = end - steps;
      for (Effect effect : effects) {
        if (steps % effect.period() == 0) {
          effect.launch().accept(steps * timing().step());
        }
        run = Math.min(run, effect.period() - steps % effect.period());
      }
      steps += state.pass(dynamics.stepper, (int) run);
    }
  }

  /** Waits for the queued steps. */
  public void finish() {
    workspace.finish();
  }

  @Override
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

  @Override
  public void grab(Vec3 point) {
    releaseGrab();
    activeGrab = new Grab(device, state, positions(), point, scene.shape().bounds().longestSide());
  }

  @Override
  public void pullTo(Vec3 point) {
    if (activeGrab != null) {
      activeGrab.moveTo(point);
    }
  }

  @Override
  public void releaseGrab() {
    if (activeGrab != null) {
      activeGrab.close();
      activeGrab = null;
    }
  }

  @Override
  public float[] positions() {
    return state.layout().read(state.particles(), Layout.Field.POSITION);
  }

  /** Returns the velocities, in the same form as {@link #positions}. */
  public float[] velocities() {
    return state.layout().read(state.particles(), Layout.Field.VELOCITY);
  }

  @Override
  public Particles particles(int cloth) {
    return state;
  }

  @Override
  public long steps() {
    return steps;
  }

  @Override
  public Timing timing() {
    return dynamics.timing;
  }

  public State state() {
    return state;
  }

  @Override
  public SceneSpec scene() {
    return scene;
  }

  @Override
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
