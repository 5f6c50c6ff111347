package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLBuffer;
import dev.clu.CLRange;
import dev.clu.cloth.particles.Layout;
import java.util.Map;

/** Sets up kernels/springs/step_cpu.cl, dividing the grid into a band of rows for each core. */
final class CpuSweep {
  /**
   * The steps in one pass. More save launches and memory traffic, but widen the halo: the rows
   * around a band that are computed twice.
   */
  private static final int TALL_BAND_STEPS = 4;

  private static final int SHORT_BAND_STEPS = 2;
  private static final int TALL_BAND_ROWS = 128;

  /** The fewest rows in a band. A thinner one would do more work on its halo than on itself. */
  private static final int MIN_BAND_ROWS = 16;

  /** The kernel's {@code SWEEP_PLANES}. */
  private static final int SWEEP_PLANES = 48;

  private CpuSweep() {}

  static Stepper create(Physics physics) {
    Layout layout = physics.layout;
    int cores = physics.workspace.device().info().getComputeUnits();
    int width = physics.workspace.device().vectorWidth() >= 16 ? 16 : 8;
    int bandRows = Math.max(MIN_BAND_ROWS, ceilDiv(layout.rows(), cores));
    int steps = bandRows >= TALL_BAND_ROWS ? TALL_BAND_STEPS : SHORT_BAND_STEPS;
    int bands = ceilDiv(layout.rows(), bandRows);
    CLBuffer<float[]> scratch =
        physics.workspace.floats(
            Layout.MARGIN + (long) bands * steps * SWEEP_PLANES * layout.pitch());
    return physics.stepper(
        "step_cpu", Map.of("WIDTH", width), CLRange.of(bands).local(1), steps, bandRows, scratch);
  }
}
