package dev.clu.cloth.window;

import static java.util.Objects.requireNonNull;

import dev.clu.CLDevice;
import dev.clu.CLException;
import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.export.AtomicFile;
import dev.clu.cloth.export.Png;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.solver.Run;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Simulates and draws scenes in real time, without using Swing. Other threads queue requests, which
 * it carries out between pictures. Its methods may be called only on its own thread.
 */
final class Player implements AutoCloseable {
  /** Samples along a pixel's side when there is time for them. */
  private static final int FINE_SAMPLES = 2;

  /** The seconds of simulating after which a picture is drawn, even in the middle of a frame. */
  private static final double MAX_SECONDS_PER_PICTURE = 0.06;

  private static final Pacer.Rates NO_RATES = new Pacer.Rates(0, 0);

  private final BlockingQueue<Consumer<Player>> requests;
  private final Map<CLDevice, Device> devices = new HashMap<>();
  private final int pauseAtFrame;
  private final Screen screen;
  private Playback playback;
  private Viewport viewport = new Viewport(1, 1, 1);
  private @Nullable Pacer pacer;
  private @Nullable Runnable change;
  private boolean paused;
  private boolean pausesAfterFrame;
  private boolean showsStrain;
  private boolean hasQuit;

  /**
   * The most steps to queue at once: about what the device does in half of {@link
   * #MAX_SECONDS_PER_PICTURE}.
   */
  private int stepsPerBatch = 4;

  /** Loads a scene. Playing pauses at {@code pauseAtFrame}, unless that is negative. */
  Player(
      Selection selection,
      int pauseAtFrame,
      BlockingQueue<Consumer<Player>> requests,
      Screen screen) {
    this.requests = requests;
    this.pauseAtFrame = pauseAtFrame;
    this.screen = screen;
    playback = new Playback(selection, device(selection), null);
    paused = pauseAtFrame == 0;
  }

  /** Hands pictures to the screen until it is asked to quit. */
  void play() throws InterruptedException {
    screen.loaded(playback.selection, playback.solver.scene());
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

        screen.showError(
            String.valueOf(
                (e instanceof OutOfMemoryError memory ? Failure.outOfMemory(memory) : e)
                    .getMessage()));
        screen.loaded(playback.selection, playback.solver.scene());
      }
    }
  }

  /** Draws the paused scene quickly, and then at full quality unless a request is waiting. */
  private void showStill() {
    pacer = null;
    for (int samples = movingSamples(); samples <= FINE_SAMPLES && !hasQuit; samples++) {
      if (samples == movingSamples() || requests.isEmpty()) {
        screen.show(new Screen.Snapshot(draw(samples), playback.solver.frame(), true, NO_RATES));
      }
    }
  }

  private void showNext() throws InterruptedException {
    Run solver = playback.solver;
    if (pacer == null) {
      // The first picture may have to compile kernels, so the clock starts after it.
      screen.show(new Screen.Snapshot(draw(movingSamples()), solver.frame(), false, NO_RATES));
      pacer = new Pacer(solver.timing().frameSeconds(), seconds());
      return;
    }
    TimeUnit.MICROSECONDS.sleep((long) (1e6 * pacer.secondsUntilDue(seconds())));
    int first = solver.frame();
    advance(first + pacer.framesDue(seconds()));
    Picture picture = draw(movingSamples());
    solver.takeWarnings().forEach(warning -> screen.showStatus("Warning: " + warning));
    pacer.shown(solver.frame() - first, seconds());
    screen.show(new Screen.Snapshot(picture, solver.frame(), false, pacer.rates()));
  }

  private void advance(int lastFrame) {
    Run solver = playback.solver;
    double deadline = seconds() + MAX_SECONDS_PER_PICTURE;
    while (solver.frame() < lastFrame && !paused && seconds() < deadline) {
      double start = seconds();
      int steps = Math.min(stepsPerBatch, solver.stepsLeftInFrame());
      boolean endsFrame = steps == solver.stepsLeftInFrame();
      solver.step(steps);
      solver.requireFinite();
      stepsPerBatch =
          (int)
              Math.max(
                  1,
                  Math.min(
                      2.0 * stepsPerBatch,
                      steps * MAX_SECONDS_PER_PICTURE / 2 / (seconds() - start)));
      paused = endsFrame && (pausesAfterFrame || solver.frame() == pauseAtFrame);
    }
  }

  private int movingSamples() {
    return playback.solver.device().isCpu() ? 1 : FINE_SAMPLES;
  }

  private Picture draw(int samples) {
    playback.renderer.showStrain(showsStrain);
    return playback.renderer.draw(
        playback.camera, new Viewport(viewport.width(), viewport.height(), samples));
  }

  private Device device(Selection selection) {
    return devices.computeIfAbsent(selection.device(), chosen -> Device.of(CLU.open(chosen)));
  }

  /**
   * Applies the latest change of material or wind. A moving slider requests many between two
   * pictures, and the earlier ones are dropped.
   */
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

  /** Switches to another scene, size or device. If that can't be loaded, the current one stays. */
  void select(UnaryOperator<Selection> choice) {
    Selection selection = choice.apply(playback.selection);
    boolean isSameScene = selection.file().equals(playback.selection.file());
    load(selection, isSameScene, isSameScene);
    paused = false;
  }

  private void load(Selection selection, boolean keepsCamera, boolean keepsSliders) {
    screen.showStatus("Loading " + selection.file().shortName() + "…");
    applyChange();
    Playback next =
        new Playback(selection, device(selection), keepsSliders ? playback.tuning : null);
    if (keepsCamera) {
      next.camera = playback.camera;
    }
    playback.close();
    playback = next;
    pacer = null;
    stepsPerBatch = 4;
    pausesAfterFrame = false;
    screen.loaded(selection, playback.solver.scene());
  }

  void change(Material material, @Nullable Wind wind) {
    change = () -> playback.tune(new Playback.Tuning(material, wind));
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

  /**
   * Starts again from the files as they are now. The sliders stay, unless the scene's text has
   * changed.
   */
  void reset() {
    Selection now = playback.selection;
    SceneFile fresh = now.file().reread();
    if (fresh.equals(now.file())) {
      playback.solver.reset();
      pacer = null;
    } else {
      boolean isUnchanged = fresh.hasTextOf(now.file());
      boolean isSameView = fresh.scene(null).view().equals(now.file().scene(null).view());
      load(
          new Selection(fresh, isUnchanged ? now.size() : null, now.device()),
          isSameView,
          isUnchanged);
    }
  }

  void showStrain(boolean shows) {
    showsStrain = shows;
  }

  /** Sets the picture's size. Like the mouse's positions, it is in physical pixels. */
  void resize(int width, int height) {
    viewport = new Viewport(Math.max(width, 1), Math.max(height, 1), 1);
  }

  void press(int x, int y, boolean mayGrab) {
    playback.press(x, y, mayGrab && !paused, viewport);
  }

  void drag(int x, int y) {
    playback.drag(x, y, viewport);
  }

  void release() {
    playback.solver.releaseGrab();
  }

  void zoom(double factor) {
    playback.zoom(factor);
  }

  void save(Path file) {
    try {
      Png.write(draw(FINE_SAMPLES), file);
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    screen.showStatus("Saved " + file);
  }

  /** Writes the scene with the size, the material and the wind that it has now. */
  void saveScene(Path file) {
    applyChange();
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    String text =
        playback.selection.file().tuned(playback.solver.scene(), playback.selection.size(), folder);
    try {
      AtomicFile.write(file, out -> out.write(text.getBytes(StandardCharsets.UTF_8)));
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    screen.showStatus("Saved " + file);
  }

  void quit() {
    hasQuit = true;
  }

  @Override
  public void close() {
    playback.close();
    devices.values().forEach(device -> device.clu().close());
  }
}
