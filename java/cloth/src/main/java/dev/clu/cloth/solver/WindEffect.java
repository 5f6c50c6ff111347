package dev.clu.cloth.solver;

import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Wind;

/** Applies the air's drag and lift to the cloth, with kernels/cloth/wind.cl. */
final class WindEffect {
  /** The density of air, in kg/m³. */
  private static final double DENSITY = 1.2;

  /** The longest simulated time that one launch may cover, in seconds. */
  private static final double LONGEST_INTERVAL = 0.002;

  private WindEffect() {}

  /**
   * Returns the longest time between launches. The air must not travel past more than one particle
   * before the cloth's normals are computed again.
   */
  static double longestStep(Wind wind, double spacing) {
    return Math.min(LONGEST_INTERVAL, spacing / wind.peakSpeed());
  }

  static Effect effect(
      Workspace workspace, State state, Wind wind, Fabric fabric, double spacing, double step) {
    int period = Math.max((int) (longestStep(wind, spacing) / step), 1);
    float exposure = (float) (DENSITY * period * step / (2 * fabric.density()));
    CLKernel applyWind = workspace.kernel("cloth/wind.cl", "apply_wind");
    return new Effect(
        period,
        seconds ->
            workspace.launch(
                applyWind,
                state.eachParticle(),
                state.particles(),
                state.layout(),
                state.fans(),
                state.tornLength(),
                wind.meanAt(seconds).toFloats(),
                (float) wind.gusts(),
                (float) wind.drag(),
                (float) wind.lift(),
                exposure,
                (float) seconds));
  }
}
