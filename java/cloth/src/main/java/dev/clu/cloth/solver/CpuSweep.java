package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLBuffer;
import dev.clu.CLRange;
import java.util.Map;

/** Cuts a grid up for kernels/cloth/step_cpu.cl, with a band for each core. */
final class CpuSweep {
  /** More steps a pass save launches and memory traffic, but widen the rim of each band. */
  private static final int TALL_BAND_STEPS = 4;

  private static final int SHORT_BAND_STEPS = 2;
  private static final int TALL_BAND_ROWS = 128;

  /** A thinner band would do more work on its rim than on itself. */
  private static final int MIN_BAND_ROWS = 16;

  /** The kernel's {@code SWEEP_PLANES}. */
  private static final int SWEEP_PLANES = 48;

  private CpuSweep() {}

  static Stepper create(Physics physics) {
    Layout layout = physics.layout;
    int cores = physics.workspace.device().info().getComputeUnits();
    int bandRows = Math.max(MIN_BAND_ROWS, ceilDiv(layout.rows(), cores));
    int steps = bandRows >= TALL_BAND_ROWS ? TALL_BAND_STEPS : SHORT_BAND_STEPS;
    int bands = ceilDiv(layout.rows(), bandRows);
    CLBuffer<float[]> scratch =
        physics.workspace.floats(
            Layout.MARGIN + (long) bands * steps * SWEEP_PLANES * layout.pitch());
    return physics.stepper(
        "step_cpu", Map.of(), CLRange.of(bands).local(1), steps, bandRows, scratch);
  }
}
