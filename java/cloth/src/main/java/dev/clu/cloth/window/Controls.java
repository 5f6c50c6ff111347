package dev.clu.cloth.window;

import dev.clu.cloth.draw.Camera;
import java.util.function.UnaryOperator;

/** What the user wants of the {@link Player}. The window writes it; any thread may. */
final class Controls {
  /**
   * The controls at one moment.
   *
   * @param resets how many times the user has asked to start again
   */
  record Wishes(Camera camera, int width, int height, boolean paused, int resets, boolean quit) {}

  private Camera camera;
  private int width;
  private int height;
  private boolean paused;
  private int resets;
  private boolean quit;

  Controls(Camera camera, int width, int height) {
    this.camera = camera;
    this.width = width;
    this.height = height;
  }

  synchronized void moveCamera(UnaryOperator<Camera> move) {
    camera = move.apply(camera);
    notifyAll();
  }

  synchronized void resize(int newWidth, int newHeight) {
    width = Math.max(newWidth, 1);
    height = Math.max(newHeight, 1);
    notifyAll();
  }

  synchronized void pause() {
    paused = true;
    notifyAll();
  }

  synchronized void togglePause() {
    paused = !paused;
    notifyAll();
  }

  synchronized void reset() {
    resets++;
    notifyAll();
  }

  synchronized void quit() {
    quit = true;
    notifyAll();
  }

  synchronized Wishes wishes() {
    return new Wishes(camera, width, height, paused, resets, quit);
  }

  /** Waits until the wishes are no longer {@code known}. */
  synchronized void awaitChange(Wishes known) throws InterruptedException {
    while (wishes().equals(known)) {
      wait();
    }
  }
}
