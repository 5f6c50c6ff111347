package dev.clu.cloth.solver;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.World;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A scene in the form that kernels/springs/physics.cl takes. Which features it has are build
 * options; its size and its numbers are arguments, so scenes with the same features share a
 * program.
 */
final class Physics {
  /** The struct {@code Spring}. */
  record PackedSpring(float rate, float preload, float damping) {
    static PackedSpring of(Spring spring) {
      return new PackedSpring(
          (float) spring.rate(), (float) spring.preload(), (float) spring.damping());
    }
  }

  /** The struct {@code Constants}. */
  @SuppressWarnings("ArrayRecordComponent") // It is only ever copied to the device.
  record Constants(
      PackedSpring stretch,
      PackedSpring shear,
      PackedSpring bend,
      @CLArray(3) float[] gravity,
      float step,
      float stepRate,
      float velocityKept) {}

  /** The kernels' {@code from} and {@code to} come before the arguments that never change. */
  private static final int FIRST_FIXED = 2;

  final Workspace workspace;
  final Layout layout;
  final @Nullable CLBuffer<float[]> intact;
  private final Map<String, Integer> features;
  private final List<@Nullable Object> shared;

  Physics(
      Workspace workspace,
      SceneSpec scene,
      double step,
      State state,
      Obstacles obstacles,
      long springCount) {
    this.workspace = workspace;
    layout = state.layout();
    intact = state.intact(springCount);
    World world = scene.world();
    features = new HashMap<>(obstacles.counts());
    features.put("HAS_PINS", state.mobility != null ? 1 : 0);
    features.put("HAS_TEARS", intact != null ? 1 : 0);
    features.put("SOLID_CONTACT", world.contact() == World.Contact.SOLID ? 1 : 0);
    GridSprings springs = scene.cloth().springs();
    features.put("HAS_HINGES", springs.bend().rate() < 0 ? 1 : 0);
    Constants constants =
        new Constants(
            PackedSpring.of(springs.stretch()),
            PackedSpring.of(springs.shear()),
            PackedSpring.of(springs.bend()),
            world.gravity().toFloats(),
            (float) step,
            (float) (1 / step),
            (float) Math.exp(-world.drag() * step));
    shared =
        Arrays.asList(
            layout, constants, obstacles.colliders, obstacles.distances, state.mobility, intact);
  }

  /**
   * Builds the stepping kernel in the file of that name, and sets the arguments that never change.
   *
   * @param stepsPerPass if over 1, the kernel's last parameter is {@code steps}
   * @param own the arguments after those that all stepping kernels have
   */
  KernelStepper stepper(
      String name, Map<String, Integer> tuning, CLRange range, int stepsPerPass, Object... own) {
    Map<String, Integer> defines = new HashMap<>(features);
    defines.putAll(tuning);
    CLKernel kernel = workspace.kernel("springs/" + name + ".cl", name, defines);
    List<@Nullable Object> fixed = new ArrayList<>(shared);
    fixed.addAll(List.of(own));
    for (int i = 0; i < fixed.size(); i++) {
      kernel.setArg(FIRST_FIXED + i, fixed.get(i));
    }
    return new KernelStepper(workspace, kernel, range, stepsPerPass, FIRST_FIXED + fixed.size());
  }
}
