package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

/** Runs the pacer against a made-up clock. */
class PacerTest {
  private static final double FRAME = 1.0 / 60;

  private static Pacer.Rates play(double secondsToDraw, double secondsToSimulate) {
    Pacer pacer = new Pacer(FRAME, 0);
    double now = 0;
    while (now < 5) {
      now += pacer.secondsUntilDue(now);
      int frames = pacer.framesDue(now);
      now += frames * secondsToSimulate + secondsToDraw;
      pacer.shown(frames, now);
    }
    return pacer.rates();
  }

  @Test
  void aFastDeviceShowsEachFrameAndNoMore() {
    Pacer.Rates rates = play(0.001, 0.001);
    assertThat(rates.picturesPerSecond()).isCloseTo(60, within(0.1));
    assertThat(rates.speed()).isCloseTo(1, within(0.01));
  }

  @Test
  void slowDrawingSkipsFramesToKeepRealTime() {
    Pacer.Rates rates = play(0.03, 0.004);
    assertThat(rates.picturesPerSecond()).isCloseTo((1 - 60 * 0.004) / 0.03, within(0.3));
    assertThat(rates.speed()).isCloseTo(1, within(0.02));
  }

  @Test
  void slowSimulationPlaysInSlowMotionAndSaysSo() {
    Pacer.Rates rates = play(0, 2 * FRAME);
    assertThat(rates.picturesPerSecond()).isCloseTo(6, within(0.1));
    assertThat(rates.speed()).isCloseTo(0.5, within(0.01));
  }
}
