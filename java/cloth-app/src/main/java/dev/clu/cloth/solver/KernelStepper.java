package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;

/**
 * A stepping kernel that is ready to launch.
 *
 * @param stepsPerPass the most steps that one launch can take
 * @param stepsIndex the parameter that says how many to take, if there is a choice
 */
record KernelStepper(
    Workspace workspace, CLKernel kernel, CLRange range, int stepsPerPass, int stepsIndex)
    implements Stepper {
  @Override
  public int pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int wanted) {
    int steps = Math.min(wanted, stepsPerPass);
    kernel.setArg(0, from);
    kernel.setArg(1, to);
    if (stepsPerPass > 1) {
      kernel.setArg(stepsIndex, steps);
    }
    workspace.launch(kernel, range);
    return steps;
  }
}
