package dev.clu.cloth.window;

import dev.clu.CLDevice;
import dev.clu.CLException;
import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.export.Png;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.scene.Fabric;
import dev.clu.cloth.scene.Wind;
import dev.clu.cloth.solver.Solver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plays scenes in real time and draws them. It knows no Swing: other threads queue requests, and it
 * carries those out between two pictures. All its methods belong to its own thread.
 */
final class Player implements AutoCloseable {
  /** Samples along a pixel's side when there is time for them. */
  private static final int FINE_SAMPLES = 2;

  /** The seconds of simulating after which a picture is drawn, even in the middle of a frame. */
  private static final double PATIENCE = 0.08;

  private static final Pacer.Rates NO_RATES = new Pacer.Rates(0, 0);

  private final BlockingQueue<Consumer<Player>> requests;
  private final Map<CLDevice, Device> devices = new HashMap<>();
  private final int pauseAtFrame;
  private final Screen screen;
  private Performance now;
  private Viewport viewport = new Viewport(1, 1, 1);
  private @Nullable Pacer pacer;
  private @Nullable Runnable change;
  private boolean paused;
  private boolean pausesAfterFrame;
  private boolean showsStrain;
  private boolean hasQuit;

  /** The most steps to queue at once: about what the device does in half the patience. */
  private int slice = 4;

  /** {@code pauseAtFrame} is negative for nowhere. */
  Player(
      Selection selection,
      int pauseAtFrame,
      BlockingQueue<Consumer<Player>> requests,
      Screen screen) {
    this.requests = requests;
    this.pauseAtFrame = pauseAtFrame;
    this.screen = screen;
    now = new Performance(selection, device(selection));
    paused = pauseAtFrame == 0;
  }

  /** Hands pictures to the screen until it is asked to quit. */
  void play() throws InterruptedException {
    screen.loaded(now.selection, now.solver.scene());
    boolean isIdle = false;
    while (!hasQuit) {
      try {
        for (Consumer<Player> next = isIdle ? requests.take() : requests.poll();
            next != null;
            next = requests.poll()) {
          next.accept(this);
        }
        applyChange();
        isIdle = paused || hasQuit;
        if (isIdle) {
          showStill();
        } else {
          showNext();
        }
      } catch (Failure | CLException | OutOfMemoryError e) {
        paused = true;

        screen.complain(
            String.valueOf(
                (e instanceof OutOfMemoryError memory ? Failure.outOfMemory(memory) : e)
                    .getMessage()));
        screen.loaded(now.selection, now.solver.scene());
      }
    }
  }

  /** Draws quickly, and then finely unless the user has moved on. */
  private void showStill() {
    pacer = null;
    for (int samples = movingSamples(); samples <= FINE_SAMPLES && !hasQuit; samples++) {
      if (samples == movingSamples() || requests.isEmpty()) {
        screen.show(new Screen.Shot(draw(samples), now.solver.frame(), true, NO_RATES));
      }
    }
  }

  private void showNext() throws InterruptedException {
    Solver solver = now.solver;
    if (pacer == null) {
      // The first picture may have to compile kernels, so the clock starts after it.
      screen.show(new Screen.Shot(draw(movingSamples()), solver.frame(), false, NO_RATES));
      pacer = new Pacer(solver.timing().frameSeconds(), seconds());
      return;
    }
    TimeUnit.MICROSECONDS.sleep((long) (1e6 * pacer.secondsUntilDue(seconds())));
    int first = solver.frame();
    advance(first + pacer.framesDue(seconds()));
    Picture picture = draw(movingSamples());
    pacer.shown(solver.frame() - first, seconds());
    screen.show(new Screen.Shot(picture, solver.frame(), false, pacer.rates()));
  }

  private void advance(int lastFrame) {
    Solver solver = now.solver;
    double deadline = seconds() + PATIENCE;
    while (solver.frame() < lastFrame && !paused && seconds() < deadline) {
      double start = seconds();
      int steps = Math.min(slice, solver.stepsLeftInFrame());
      boolean endsFrame = steps == solver.stepsLeftInFrame();
      solver.step(steps);
      solver.requireFinite();
      slice = (int) Math.max(1, Math.min(2.0 * slice, steps * PATIENCE / 2 / (seconds() - start)));
      paused = endsFrame && (pausesAfterFrame || solver.frame() == pauseAtFrame);
    }
  }

  private int movingSamples() {
    return now.solver.device().isCpu() ? 1 : FINE_SAMPLES;
  }

  private Picture draw(int samples) {
    now.renderer.showStrain(showsStrain);
    return now.renderer.draw(
        now.camera, new Viewport(viewport.width(), viewport.height(), samples));
  }

  private Device device(Selection selection) {
    return devices.computeIfAbsent(selection.device(), chosen -> new Device(CLU.open(chosen)));
  }

  /** A slider asks for many changes between two pictures, and only the last is made. */
  private void applyChange() {
    Runnable latest = change;
    change = null;
    if (latest != null) {
      latest.run();
    }
  }

  private static double seconds() {
    return System.nanoTime() * 1e-9;
  }

  /** Plays something else. If that can't be loaded, the present scene stays. */
  void select(UnaryOperator<Selection> choice) {
    Selection selection = choice.apply(now.selection);
    screen.tell("Loading " + selection.file() + "…");
    Performance next = new Performance(selection, device(selection));
    if (selection.file().equals(now.selection.file())) {
      next.camera = now.camera;
    }
    now.close();
    now = next;
    change = null;
    pacer = null;
    slice = 4;
    paused = false;
    pausesAfterFrame = false;
    screen.loaded(selection, now.solver.scene());
  }

  void change(Fabric fabric, @Nullable Wind wind) {
    change = () -> now.solver.change(fabric, wind);
  }

  void togglePause() {
    paused = !paused;
    pausesAfterFrame = false;
  }

  /** Plays to the end of a frame, and pauses. */
  void stepFrame() {
    paused = false;
    pausesAfterFrame = true;
  }

  void reset() {
    now.solver.reset();
    pacer = null;
  }

  void showStrain(boolean shows) {
    showsStrain = shows;
  }

  /** Sizes and places are in the screen's own pixels. */
  void resize(int width, int height) {
    viewport = new Viewport(Math.max(width, 1), Math.max(height, 1), 1);
  }

  void press(int x, int y, boolean mayGrab) {
    now.press(x, y, mayGrab && !paused, viewport);
  }

  void drag(int x, int y) {
    now.drag(x, y, viewport);
  }

  void release() {
    now.solver.letGo();
  }

  void zoom(double factor) {
    now.zoom(factor);
  }

  void save(Path file) {
    try {
      Png.write(draw(FINE_SAMPLES), file);
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    screen.tell("Saved " + file);
  }

  void quit() {
    hasQuit = true;
  }

  @Override
  public void close() {
    now.close();
    devices.values().forEach(Device::close);
  }
}
