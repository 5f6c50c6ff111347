package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLRange;
import dev.clu.cloth.particles.Layout;
import java.util.Map;

/**
 * Sets up kernels/springs/step_gpu.cl, dividing the grid into strips of columns and bands of rows.
 */
final class GpuSweep {
  /** The steps in one pass. The rows of a third step would not fit in registers. */
  private static final int MAX_STEPS = 2;

  private static final int LANES = 64;
  private static final int STRIP_COLUMNS = 2 * LANES - 2 * Layout.REACH * MAX_STEPS;

  /** How many groups a compute unit holds at once, given the registers that the kernel needs. */
  private static final int GROUPS_PER_UNIT = 4;

  private GpuSweep() {}

  static Stepper create(Physics physics) {
    Layout layout = physics.layout;
    // Launch only as many work-groups as can run at once. Taller bands waste less on their halos,
    // and a few groups left over would cost a whole second wave.
    int strips = ceilDiv(layout.columns(), STRIP_COLUMNS);
    int units = physics.workspace.device().info().getComputeUnits();
    int bandRows = ceilDiv(layout.rows(), Math.max(1, units * GROUPS_PER_UNIT / strips));
    CLRange range =
        CLRange.of((long) strips * LANES, ceilDiv(layout.rows(), bandRows)).local(LANES, 1);
    return physics.stepper(
        "step_gpu", Map.of("LANES", LANES, "MAX_STEPS", MAX_STEPS), range, MAX_STEPS, bandRows);
  }
}
