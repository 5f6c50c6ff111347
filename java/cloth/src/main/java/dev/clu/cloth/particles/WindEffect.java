package dev.clu.cloth.particles;

import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Wind;

/** Applies the air's drag and lift to the cloth, with kernels/cloth/wind.cl. */
public final class WindEffect {
  /** The density of air, in kg/m³. */
  private static final double DENSITY = 1.2;

  /** The longest simulated time that one launch may cover, in seconds. */
  private static final double LONGEST_INTERVAL = 0.002;

  private final Workspace workspace;
  private final Particles state;
  private final CLKernel applyWind;

  public WindEffect(Workspace workspace, Particles state) {
    this.workspace = workspace;
    this.state = state;
    applyWind = workspace.kernel("cloth/wind.cl", "apply_wind");
  }

  /**
   * Returns the longest time between launches. The air must not travel past more than one particle
   * before the cloth's normals are computed again.
   */
  public static double longestStep(Wind wind, double spacing) {
    double strongestGust = wind.velocity().length() * (1 + wind.gusts());
    return Math.min(LONGEST_INTERVAL, spacing / strongestGust);
  }

  /**
   * Queues the wind from {@code seconds} on, for {@code duration}, on a run of particles of one
   * density.
   */
  public void blow(
      Wind wind, double seconds, double duration, int first, int count, double density) {
    workspace.launch(
        applyWind,
        Workspace.covering(count),
        state.particles(),
        state.layout(),
        state.fans(),
        state.tornLength(),
        first,
        count,
        wind.meanAt(seconds).toFloats(),
        (float) wind.gusts(),
        (float) wind.drag(),
        (float) wind.lift(),
        (float) (DENSITY * duration / (2 * density)),
        (float) seconds);
  }
}
