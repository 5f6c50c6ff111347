package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import java.util.Map;

/** Launches kernels/cloth/step_cpu.cl, with a band for each core. */
final class CpuStepper implements Stepper {
  /** More steps a pass save launches and memory traffic, but widen the rim of each band. */
  private static final int MAX_STEPS = 4;

  /** A thinner band would do more work on its rim than on itself. */
  private static final int MIN_BAND_ROWS = 16;

  /** The kernel's {@code SWEEP_PLANES}. */
  private static final int SWEEP_PLANES = 48;

  private final Physics physics;
  private final CLKernel kernel;
  private final int bandRows;
  private final CLRange range;
  private final CLBuffer<float[]> scratch;

  CpuStepper(Workspace workspace, Physics physics, Layout layout) {
    this.physics = physics;
    kernel = physics.kernel("step_cpu", Map.of());
    int cores = workspace.device().getComputeUnits();
    bandRows = Math.max(MIN_BAND_ROWS, ceilDiv(layout.size(), cores));
    int bands = ceilDiv(layout.size(), bandRows);
    range = CLRange.of(bands).local(1);
    scratch =
        workspace.floats(Layout.MARGIN + (long) bands * MAX_STEPS * SWEEP_PLANES * layout.pitch());
  }

  @Override
  public int stepsPerPass() {
    return MAX_STEPS;
  }

  @Override
  public void pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int steps) {
    physics.launch(kernel, range, from, to, bandRows, steps, scratch);
  }
}
