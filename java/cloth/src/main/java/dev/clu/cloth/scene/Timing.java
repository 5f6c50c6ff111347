package dev.clu.cloth.scene;

/**
 * How simulated time is cut up.
 *
 * @param step in seconds
 * @param stepsPerFrame the steps between two pictures, or two samples of an export
 */
public record Timing(double step, int stepsPerFrame) {
  public static final int FRAMES_PER_SECOND = 60;

  /** The share of the stability bound that a step may take. */
  private static final double SAFETY = 0.95;

  /** Returns the fewest steps that make up a frame and are stable for the material. */
  public static Timing stableFor(Material material) {
    double frame = 1.0 / FRAMES_PER_SECOND;
    int steps = (int) Math.ceil(frame / (SAFETY * material.stableStep()));
    return new Timing(frame / steps, steps);
  }

  public double frameSeconds() {
    return step * stepsPerFrame;
  }
}
