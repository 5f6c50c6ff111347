package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLRange;
import java.util.Map;

/** Cuts a grid up for kernels/cloth/step_gpu.cl. */
final class GpuSweep {
  /** A third step's rows no longer fit in registers. */
  private static final int MAX_STEPS = 2;

  private static final int LANES = 64;
  private static final int STRIP_COLUMNS = 2 * LANES - 2 * Layout.REACH * MAX_STEPS;

  /** How many groups a compute unit holds at once, given the registers that the kernel needs. */
  private static final int GROUPS_PER_UNIT = 4;

  private GpuSweep() {}

  static Stepper create(Physics physics) {
    Layout layout = physics.layout;
    // As many groups as run at once, and no more: taller bands waste less on their rims, and a few
    // groups left over would cost a whole second round.
    int strips = ceilDiv(layout.columns(), STRIP_COLUMNS);
    int units = physics.workspace.device().info().getComputeUnits();
    int bandRows = ceilDiv(layout.rows(), Math.max(1, units * GROUPS_PER_UNIT / strips));
    CLRange range =
        CLRange.of((long) strips * LANES, ceilDiv(layout.rows(), bandRows)).local(LANES, 1);
    return physics.stepper(
        "step_gpu", Map.of("LANES", LANES, "MAX_STEPS", MAX_STEPS), range, MAX_STEPS, bandRows);
  }
}
