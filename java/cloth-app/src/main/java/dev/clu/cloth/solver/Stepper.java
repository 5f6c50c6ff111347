package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;

/**
 * A stepping kernel that is ready to launch. All give the same answers, within rounding.
 *
 * @param stepsPerPass the most steps that one launch can take
 * @param stepsIndex the parameter that says how many to take, if there is a choice
 */
record Stepper(
    Workspace workspace, CLKernel kernel, CLRange range, int stepsPerPass, int stepsIndex) {
  /** Queues a pass that fills {@code to} with the state {@code steps} steps after {@code from}. */
  void pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int steps) {
    kernel.setArg(0, from);
    kernel.setArg(1, to);
    if (stepsPerPass > 1) {
      kernel.setArg(stepsIndex, steps);
    }
    workspace.launch(kernel, range);
  }
}
