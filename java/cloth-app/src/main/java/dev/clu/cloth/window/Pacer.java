package dev.clu.cloth.window;

/**
 * Keeps a simulation in step with the clock, and measures how well that goes. Times are in seconds.
 */
final class Pacer {
  /** The most frames between two pictures. A device that needs more plays in slow motion. */
  private static final int MAX_CATCH_UP = 5;

  /** Rates are averaged over this long. */
  private static final double RATE_WINDOW = 1;

  /**
   * How fast it goes.
   *
   * @param picturesPerSecond pictures drawn
   * @param speed simulated time over real time
   */
  record Rates(double picturesPerSecond, double speed) {}

  private final double frameSeconds;
  private double nextFrameAt;
  private double windowStart;
  private int windowPictures;
  private int windowFrames;
  private Rates rates = new Rates(0, 0);

  Pacer(double frameSeconds, double now) {
    this.frameSeconds = frameSeconds;
    nextFrameAt = now;
    windowStart = now;
  }

  double secondsUntilDue(double now) {
    return Math.max(nextFrameAt - now, 0);
  }

  /** Returns how many frames to simulate before the next picture, and drops any further backlog. */
  int framesDue(double now) {
    nextFrameAt = Math.max(nextFrameAt, now - (MAX_CATCH_UP - 1) * frameSeconds);
    return Math.max(1 + (int) Math.round((now - nextFrameAt) / frameSeconds), 1);
  }

  /** Notes that a picture was drawn, {@code frames} frames after the one before. */
  void shown(int frames, double now) {
    nextFrameAt += frames * frameSeconds;
    windowPictures++;
    windowFrames += frames;
    double elapsed = now - windowStart;
    if (elapsed >= RATE_WINDOW) {
      rates = new Rates(windowPictures / elapsed, windowFrames * frameSeconds / elapsed);
      windowStart = now;
      windowPictures = 0;
      windowFrames = 0;
    }
  }

  /** Returns the rates over the last whole window, or zeros before there has been one. */
  Rates rates() {
    return rates;
  }
}
