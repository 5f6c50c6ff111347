package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import java.util.Map;

/** Launches kernels/cloth/step_plain.cl. */
final class PlainStepper implements Stepper {
  private final Physics physics;
  private final CLKernel kernel;
  private final CLRange range;

  PlainStepper(Physics physics, Layout layout) {
    this.physics = physics;
    kernel = physics.kernel("step_plain", Map.of());
    range = Workspace.covering(layout.size(), layout.size());
  }

  @Override
  public int stepsPerPass() {
    return 1;
  }

  @Override
  public void pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int steps) {
    physics.launch(kernel, range, from, to);
  }
}
