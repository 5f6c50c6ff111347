package dev.clu.cloth.solver;

import dev.clu.cloth.particles.VibrationMode;

/** A cloth's springs and masses. Those of a grid follow a pattern; those of a mesh are listed. */
interface SpringNetwork {
  /** Returns a mode that is at least as stiff as any that the cloth has, in any shape. */
  VibrationMode stiffestMode();

  /** Returns a particle's mass, in any unit. */
  double mass(int particle);

  /** Returns the length of the kernels' buffer {@code intact}, which has a flag for each spring. */
  long springCount();

  Stepper stepper(Physics physics);

  /** Returns an action that queues the kernel that breaks overstretched springs. */
  Runnable tearing(Physics physics, State state);
}
