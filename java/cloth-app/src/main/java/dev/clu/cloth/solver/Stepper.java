package dev.clu.cloth.solver;

import dev.clu.CLBuffer;

/** A way of taking steps. All give the same answers, within rounding. */
interface Stepper {
  /**
   * Queues or takes a pass that fills {@code to} with the state some steps after {@code from}.
   * Returns how many, which is from 1 to {@code wanted}.
   */
  int pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int wanted);
}
