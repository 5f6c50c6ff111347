package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import java.util.Map;

/** Launches kernels/cloth/step_gpu.cl. */
final class GpuStepper implements Stepper {
  /** A third step's rows no longer fit in registers. */
  private static final int MAX_STEPS = 2;

  private static final int LANES = 64;
  private static final int STRIP_COLUMNS = 2 * LANES - 2 * Layout.REACH * MAX_STEPS;

  /** How many groups a compute unit holds at once, given the registers that the kernel needs. */
  private static final int GROUPS_PER_UNIT = 4;

  private final Physics physics;
  private final CLKernel kernel;
  private final int bandRows;
  private final CLRange range;

  GpuStepper(Workspace workspace, Physics physics, Layout layout) {
    this.physics = physics;
    kernel = physics.kernel("step_gpu", Map.of("LANES", LANES, "MAX_STEPS", MAX_STEPS));
    // As many groups as run at once, and no more: taller bands waste less on their rims, and a few
    // groups left over would cost a whole second round.
    int strips = ceilDiv(layout.size(), STRIP_COLUMNS);
    int bands = Math.max(1, workspace.device().getComputeUnits() * GROUPS_PER_UNIT / strips);
    bandRows = ceilDiv(layout.size(), bands);
    range = CLRange.of((long) strips * LANES, ceilDiv(layout.size(), bandRows)).local(LANES, 1);
  }

  @Override
  public int stepsPerPass() {
    return MAX_STEPS;
  }

  @Override
  public void pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int steps) {
    physics.launch(kernel, range, from, to, bandRows, steps);
  }
}
