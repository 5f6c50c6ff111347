package dev.clu.cloth.solver;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.scene.Shape;
import java.util.Map;

/** The kernels that can step a sheet. Each runs on any device, and is fast on its own kind. */
public enum StepKernel {
  /** Sweeps strips of the grid through registers. */
  GPU,
  /** Takes several steps of small tiles in local memory. */
  TILE,
  /** Keeps each tile in local memory for many steps, and has the tiles trade their borders. */
  RESIDENT,
  /** Sweeps bands of the grid through the cache, a vector of particles at a time. */
  CPU,
  /** A work-item a particle: for CPUs without vectors, and the baseline of {@code cloth bench}. */
  PLAIN;

  /** Returns the kernel that is fastest for this shape on this device. */
  static StepKernel tunedFor(Device device, Shape shape) {
    if (device.isCpu()) {
      // A driver without vectors runs work-items in the processor's lanes instead. The sweep would
      // use one of those lanes, and its code, unrolled eight times, takes a minute to build there.
      return device.hasNativeVectors() ? CPU : PLAIN;
    }
    if (Tiling.best(device.info(), shape.layout()).isEmpty()) {
      return GPU;
    }
    return ResidentTiles.suits(device.info(), shape.layout()) ? RESIDENT : TILE;
  }

  Stepper create(Physics physics) {
    Layout layout = physics.layout;
    return switch (this) {
      case GPU -> GpuSweep.create(physics);
      case TILE -> Tiling.nearest(physics.workspace.device().info(), layout).create(physics);
      case RESIDENT -> new ResidentTiles(physics, TILE.create(physics));
      case CPU -> CpuSweep.create(physics);
      case PLAIN ->
          physics.stepper(
              "step_plain", Map.of(), Workspace.covering(layout.columns(), layout.rows()), 1);
    };
  }
}
