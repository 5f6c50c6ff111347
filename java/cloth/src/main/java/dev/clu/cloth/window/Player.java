package dev.clu.cloth.window;

import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.solver.Solver;
import dev.clu.cloth.window.Controls.Wishes;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Plays a scene in real time and draws it, as the {@link Controls} ask. It knows no Swing. */
final class Player {
  /** A picture, and what to say beside it. */
  record Shot(Picture picture, int frame, boolean paused, Pacer.Rates rates) {}

  /** Samples along a pixel's side when there is time for them. */
  static final int FINE_SAMPLES = 2;

  /** Catching up with the clock may hold a picture back by this many seconds. */
  private static final double PATIENCE = 0.1;

  private final Solver solver;
  private final Renderer renderer;
  private final Controls controls;
  private final int movingSamples;
  private final int pauseAtFrame;
  private int frame;

  Player(Solver solver, Renderer renderer, Controls controls, int movingSamples, int pauseAtFrame) {
    this.solver = solver;
    this.renderer = renderer;
    this.controls = controls;
    this.movingSamples = movingSamples;
    this.pauseAtFrame = pauseAtFrame;
  }

  /** Hands shots to {@code screen} until the user quits. */
  void play(Consumer<Shot> screen) throws InterruptedException {
    int resets = 0;
    pauseIfDue();
    for (Wishes wishes = controls.wishes(); !wishes.quit(); wishes = controls.wishes()) {
      if (wishes.resets() != resets) {
        resets = wishes.resets();
        solver.reset();
        frame = 0;
      }
      if (wishes.paused()) {
        showStill(wishes, screen);
      } else {
        run(wishes, screen);
      }
    }
  }

  /** Draws quickly, then finely if the user hasn't moved on, and waits for them to. */
  private void showStill(Wishes wishes, Consumer<Shot> screen) throws InterruptedException {
    for (int samples = movingSamples; samples <= FINE_SAMPLES; samples++) {
      if (controls.wishes().equals(wishes)) {
        screen.accept(new Shot(draw(wishes, samples), frame, true, new Pacer.Rates(0, 0)));
      }
    }
    controls.awaitChange(wishes);
  }

  /** Plays until the user pauses, resets or quits. */
  private void run(Wishes initial, Consumer<Shot> screen) throws InterruptedException {
    // The first picture may have to compile kernels, so the clock starts after it.
    screen.accept(new Shot(draw(initial, movingSamples), frame, false, new Pacer.Rates(0, 0)));
    Pacer pacer = new Pacer(solver.scene().timing().frameSeconds(), now());
    Wishes wishes = initial;
    while (!wishes.paused() && !wishes.quit() && wishes.resets() == initial.resets()) {
      TimeUnit.MICROSECONDS.sleep((long) (1e6 * pacer.secondsUntilDue(now())));
      int frames = advance(pacer.framesDue(now()));
      wishes = controls.wishes();
      Picture picture = draw(wishes, movingSamples);
      pacer.shown(frames, now());
      screen.accept(new Shot(picture, frame, false, pacer.rates()));
    }
  }

  /** Simulates up to {@code due} frames, and returns how many. */
  private int advance(int due) {
    double deadline = now() + PATIENCE;
    int first = frame;
    do {
      solver.advanceFrame();
      frame++;
    } while (!pauseIfDue() && frame - first < due && now() < deadline);
    return frame - first;
  }

  private boolean pauseIfDue() {
    if (frame == pauseAtFrame) {
      controls.pause();
    }
    return frame == pauseAtFrame;
  }

  private Picture draw(Wishes wishes, int samples) {
    return renderer.draw(wishes.camera(), new Viewport(wishes.width(), wishes.height(), samples));
  }

  private static double now() {
    return System.nanoTime() * 1e-9;
  }
}
