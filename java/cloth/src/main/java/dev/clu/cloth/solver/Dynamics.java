package dev.clu.cloth.solver;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Wind;
import java.util.ArrayList;
import java.util.List;

/**
 * The parts of a solver that depend on the material and the wind: the time step, the stepping
 * kernel and the effects.
 */
final class Dynamics implements AutoCloseable {
  /** The share of the stability bound that a step may take. */
  private static final double SAFETY = 0.9;

  /**
   * The longest step for any cloth, however soft. Longer ones make falls and contacts inaccurate.
   */
  private static final double LONGEST_STEP = Timing.FRAME / 8;

  private static final int TEARING_PERIOD = 4;

  final Timing timing;
  final Stepper stepper;
  final List<Effect> effects = new ArrayList<>();
  private final Workspace workspace;

  static Dynamics create(
      Device device, Scene scene, State state, Obstacles obstacles, StepKernel kernel) {
    Workspace workspace = new Workspace(device);
    try {
      return new Dynamics(workspace, scene, state, obstacles, kernel);
    } catch (RuntimeException | OutOfMemoryError e) {
      workspace.close();
      throw e;
    }
  }

  private Dynamics(
      Workspace workspace, Scene scene, State state, Obstacles obstacles, StepKernel kernel) {
    this.workspace = workspace;
    Cloth cloth = scene.cloth();
    double spacing = cloth.shape().spacing();
    SpringNetwork network =
        cloth.shape() instanceof Garment garment
            ? new MeshNetwork(
                workspace, garment.model().surface(), (Fabric) cloth.material(), cloth.tearStrain())
            : new GridNetwork(cloth.material().springs(spacing), state.layout(), kernel);
    timing =
        scene.fixedTiming() != null ? scene.fixedTiming() : stableTiming(scene, network, obstacles);
    Physics physics =
        new Physics(workspace, scene, timing.step(), state, obstacles, network.springCount());
    stepper = network.stepper(physics);
    if (cloth.tears()) {
      Runnable tearing = network.tearing(physics, state);
      effects.add(new Effect(TEARING_PERIOD, seconds -> tearing.run()));
    }
    Wind wind = scene.world().wind();
    if (wind != null) {
      effects.add(
          WindEffect.effect(
              workspace, state, wind, (Fabric) cloth.material(), spacing, timing.step()));
    }
    if (cloth.selfFriction() != null) {
      effects.add(new SelfCollision(workspace, state, cloth, network, timing.step()).effect());
    }
  }

  private static Timing stableTiming(Scene scene, SpringNetwork network, Obstacles obstacles) {
    Cloth cloth = scene.cloth();
    Wind wind = scene.world().wind();
    double share = SAFETY;
    double longest = Math.min(LONGEST_STEP, obstacles.longestStep());
    if (cloth.selfFriction() != null) {
      share = 1 - SelfCollision.STABILITY_SHARE;
      longest = Math.min(longest, SelfCollision.longestStep(cloth));
    }
    if (wind != null) {
      longest = Math.min(longest, WindEffect.longestStep(wind, cloth.shape().spacing()));
    }
    // Springs with no stiffness at all set no bound.
    return Timing.within(Math.min(longest, network.stiffestMode().stableStep(share)));
  }

  @Override
  public void close() {
    workspace.close();
  }
}
