package dev.clu.cloth.solver;

import static dev.clu.cloth.device.Workspace.ceilDiv;

import dev.clu.CLDevice;
import dev.clu.CLRange;
import dev.clu.cloth.particles.Layout;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A tile size for kernels/springs/step_tile.cl, which steps each tile in local memory.
 *
 * @param columns of a tile
 * @param rows of a tile; a multiple of {@code itemRows}
 * @param steps the most in a launch
 * @param itemRows the particles of a work-item: 1, 2 or 4
 * @param waves the most tiles for each compute unit at which it beats the next choice
 */
record Tiling(int columns, int rows, int steps, int itemRows, int waves) {
  private static final int PARTICLE_BYTES = 24;
  private static final int WARP = 32;

  /**
   * The tilings, from the smallest grids to the largest. A smaller grid needs more steps in each
   * launch to hide the launch's cost, which justifies a wider halo.
   */
  private static final List<Tiling> CHOICES =
      List.of(new Tiling(16, 8, 5, 2, 1), new Tiling(32, 16, 4, 2, 1), new Tiling(32, 32, 3, 2, 2));

  /**
   * Returns the fastest tiling. There is none if the grid is large enough for {@link GpuSweep}, or
   * if the device's work-groups are too small.
   */
  static Optional<Tiling> best(CLDevice device, Layout layout) {
    return CHOICES.stream()
        .filter(
            each ->
                each.fits(device) && each.tiles(layout) <= each.waves * device.getComputeUnits())
        .findFirst();
  }

  /** Returns the best, or else the largest that fits. */
  static Tiling nearest(CLDevice device, Layout layout) {
    return best(device, layout)
        .orElseGet(
            () ->
                CHOICES.stream()
                    .reduce((one, larger) -> larger.fits(device) ? larger : one)
                    .orElseThrow());
  }

  private boolean fits(CLDevice device) {
    return items() <= device.getMaxWorkGroupSize() && localBytes() <= device.getLocalMemorySize();
  }

  private int tiles(Layout layout) {
    return ceilDiv(layout.columns(), columns) * ceilDiv(layout.rows(), rows);
  }

  /** Returns the work-items that the first step needs, in whole warps. */
  private int items() {
    int rim = 2 * Layout.REACH * (steps - 1);
    return ceilDiv((columns + rim) * (rows + rim) / itemRows, WARP) * WARP;
  }

  private int localBytes() {
    int rim = 2 * Layout.REACH * steps;
    return (columns + rim) * (rows + rim) * PARTICLE_BYTES;
  }

  Stepper create(Physics physics) {
    Layout layout = physics.layout;
    CLRange range =
        CLRange.of(
                (long) ceilDiv(layout.columns(), columns) * items(), ceilDiv(layout.rows(), rows))
            .local(items(), 1);
    Map<String, Integer> tuning =
        Map.of(
            "TILE_COLUMNS",
            columns,
            "TILE_ROWS",
            rows,
            "MAX_STEPS",
            steps,
            "ITEM_ROWS",
            itemRows,
            "ITEMS",
            items());
    return physics.stepper("step_tile", tuning, range, steps);
  }
}
