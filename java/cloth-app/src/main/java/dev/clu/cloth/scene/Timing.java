package dev.clu.cloth.scene;

import dev.clu.cloth.failure.Failure;
import java.util.Locale;

/**
 * How simulated time is cut up.
 *
 * @param step in seconds
 * @param stepsPerFrame the steps between two pictures, or two samples of an export
 */
public record Timing(double step, int stepsPerFrame) {
  public static final int FRAMES_PER_SECOND = 60;
  public static final double FRAME = 1.0 / FRAMES_PER_SECOND;
  public static final int MAX_STEPS_PER_FRAME = 1_000_000;

  /** Returns the fewest steps, none longer than {@code longest}, that make up a frame. */
  public static Timing within(double longest) {
    int steps = checked(Math.ceil(FRAME / longest));
    return new Timing(FRAME / steps, steps);
  }

  /** Returns as many steps of exactly this length as fit in a frame. */
  public static Timing fixed(double step) {
    return new Timing(step, checked(Math.floor(FRAME / step + 1e-6)));
  }

  private static int checked(double steps) {
    if (!(steps <= MAX_STEPS_PER_FRAME)) {
      throw new Failure(
          String.format(
              Locale.ROOT,
              "a frame would take %.2g steps, and the limit is a million; use fewer particles, or a"
                  + " heavier, softer or less damped material",
              steps));
    }
    return Math.max((int) steps, 1);
  }

  public double frameSeconds() {
    return step * stepsPerFrame;
  }
}
