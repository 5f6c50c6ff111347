package dev.clu.cloth.solver;

import dev.clu.CLKernel;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.VibrationMode;
import dev.clu.cloth.scene.GridSprings;

/** The springs of a sheet, and the kernel that is to step them. */
record GridNetwork(GridSprings springs, Layout layout, StepKernel kernel) implements SpringNetwork {
  @Override
  public VibrationMode stiffestMode() {
    return springs.stiffestMode();
  }

  @Override
  public double mass(int particle) {
    return 1;
  }

  @Override
  public long springCount() {
    return layout.stateFloats();
  }

  @Override
  public Stepper stepper(Physics physics) {
    return kernel.create(physics);
  }

  @Override
  public Runnable tearing(Physics physics, State state) {
    CLKernel tear = physics.workspace.kernel("springs/tear.cl", "tear_grid");
    return () ->
        physics.workspace.launch(
            tear,
            state.eachParticle(),
            state.particles(),
            layout,
            state.tornLength(),
            physics.intact);
  }
}
