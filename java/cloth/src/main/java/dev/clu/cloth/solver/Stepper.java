package dev.clu.cloth.solver;

import dev.clu.CLBuffer;

/** One way of launching the physics over a grid. All give the same answers, within rounding. */
interface Stepper {
  /** Returns the most steps that one pass can take. */
  int stepsPerPass();

  /** Queues a pass that fills {@code to} with the state {@code steps} steps after {@code from}. */
  void pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int steps);
}
