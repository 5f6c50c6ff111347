package dev.clu.cloth.solver;

import dev.clu.CLDevice;
import dev.clu.cloth.device.Workspace;

/** The kernels that can step a sheet. Each runs on any device, and is fast on its own kind. */
public enum StepKernel {
  /** Sweeps strips of the grid through registers. */
  GPU,
  /** Sweeps bands of the grid through the cache, eight particles at a time. */
  CPU,
  /** A work-item a particle: the baseline of {@code cloth bench}. */
  PLAIN;

  /** Returns the kernel that is tuned for this kind of device. */
  public static StepKernel tunedFor(CLDevice device) {
    return device.getType() == CLDevice.Type.CPU ? CPU : GPU;
  }

  Stepper create(Workspace workspace, Physics physics, Layout layout) {
    return switch (this) {
      case GPU -> new GpuStepper(workspace, physics, layout);
      case CPU -> new CpuStepper(workspace, physics, layout);
      case PLAIN -> new PlainStepper(physics, layout);
    };
  }
}
