package dev.clu.cloth.solver;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.particles.WindEffect;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.Timing;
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
      Device device, SceneSpec scene, State state, Obstacles obstacles, StepKernel kernel) {
    return Workspace.fill(
        device, workspace -> new Dynamics(workspace, scene, state, obstacles, kernel));
  }

  private Dynamics(
      Workspace workspace, SceneSpec scene, State state, Obstacles obstacles, StepKernel kernel) {
    this.workspace = workspace;
    ClothSpec cloth = scene.cloth();
    double spacing = cloth.shape().spacing();
    SpringNetwork network =
        cloth.shape() instanceof Garment garment
            ? new MeshNetwork(
                workspace,
                garment.model().surface(),
                (SpringFabric) cloth.material(),
                cloth.tearStrain())
            : new GridNetwork(cloth.springs(), state.layout(), kernel);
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
    double step = timing.step();
    if (wind != null) {
      int period = Math.max((int) (WindEffect.longestStep(wind, spacing) / step), 1);
      double density = ((SpringFabric) cloth.material()).density();
      WindEffect air = new WindEffect(workspace, state);
      effects.add(
          new Effect(
              period,
              seconds ->
                  air.blow(wind, seconds, period * step, 0, cloth.shape().particles(), density)));
    }
    if (cloth.selfFriction() != null) {
      SelfCollision layers =
          new SelfCollision(
              workspace,
              state,
              cloth.layerThickness(),
              cloth.selfFriction(),
              cloth.shape()::start,
              network::mass);
      effects.add(new Effect(1, seconds -> layers.repel(step)));
    }
  }

  private static Timing stableTiming(SceneSpec scene, SpringNetwork network, Obstacles obstacles) {
    ClothSpec cloth = scene.cloth();
    Wind wind = scene.world().wind();
    double share = SAFETY;
    double longest = Math.min(LONGEST_STEP, obstacles.longestStep());
    if (cloth.selfFriction() != null) {
      share = 1 - SelfCollision.STABILITY_SHARE;
      longest = Math.min(longest, SelfCollision.longestStep(cloth.layerThickness()));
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
