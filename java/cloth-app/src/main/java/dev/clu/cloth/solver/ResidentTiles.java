package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLBuffer;
import dev.clu.CLDevice;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.particles.Layout;
import java.util.Map;

/**
 * Steps with kernels/springs/step_resident.cl, whose work-groups wait for each other. Short passes
 * go to another stepper, and so do all passes once the device has failed to run every group at
 * once.
 */
final class ResidentTiles implements Stepper {
  private static final int SIDE = 32;

  /** With two rows, an H100 doesn't run two groups on each compute unit at once. */
  private static final int ITEM_ROWS = 4;

  private static final int ITEMS = SIDE * SIDE / ITEM_ROWS;

  /** The words that a tile posts: six for each particle of its border, for even and odd steps. */
  private static final int POSTED_WORDS = 2 * 6 * 4 * Layout.REACH * (SIDE - Layout.REACH);

  /** The host waits for each pass to learn whether it worked, which fewer steps don't repay. */
  private static final int FEWEST_STEPS = 16;

  /** It keeps a launch to milliseconds, for a GPU that also drives a display. */
  private static final int MOST_STEPS = 512;

  /** How often a work-item looks for a neighbour's post. That takes a GPU some milliseconds. */
  private static final int GPU_PATIENCE = 1 << 14;

  /** A CPU looks much faster, and its neighbour's thread may be waiting for a core. */
  private static final int CPU_PATIENCE = 1 << 26;

  private final KernelStepper resident;
  private final Stepper fallback;
  private final CLBuffer<int[]> givenUpFlag;
  private boolean hasGivenUp;

  /** The posts start as zeros, which no step's stamp may match. */
  private int nextStamp = 1;

  ResidentTiles(Physics physics, Stepper fallback) {
    this.fallback = fallback;
    Workspace workspace = physics.workspace;
    int across = ceilDiv(physics.layout.columns(), SIDE);
    int down = ceilDiv(physics.layout.rows(), SIDE);
    givenUpFlag = workspace.ints(1);
    resident =
        physics.stepper(
            "step_resident",
            Map.of("TILE_COLUMNS", SIDE, "TILE_ROWS", SIDE, "ITEM_ROWS", ITEM_ROWS),
            CLRange.of((long) across * ITEMS, down).local(ITEMS, 1),
            MOST_STEPS,
            workspace.zeros(CLType.LONG, (long) across * down * POSTED_WORDS),
            givenUpFlag,
            workspace.device().isCpu() ? CPU_PATIENCE : GPU_PATIENCE,
            nextStamp);
  }

  /** Returns whether the grid keeps the device busy, and is likely to fit on it all at once. */
  static boolean suits(CLDevice device, Layout layout) {
    int tiles = ceilDiv(layout.columns(), SIDE) * ceilDiv(layout.rows(), SIDE);
    // The kernel relies on more than OpenCL promises, so it is kept to GPUs where it has been
    // tried.
    return device.getVendor().contains("NVIDIA")
        && 2 * tiles > device.getComputeUnits()
        && tiles <= 2 * device.getComputeUnits();
  }

  @Override
  public int pass(CLBuffer<float[]> from, CLBuffer<float[]> to, int wanted) {
    if (wanted >= FEWEST_STEPS && !hasGivenUp) {
      resident.kernel().setArg("first_stamp", nextStamp);
      int steps = resident.pass(from, to, wanted);
      nextStamp += steps;
      hasGivenUp = givenUpFlag.read()[0] != 0;
      if (!hasGivenUp) {
        return steps;
      }
    }
    return fallback.pass(from, to, wanted);
  }
}
