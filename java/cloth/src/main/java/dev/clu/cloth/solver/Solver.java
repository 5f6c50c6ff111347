package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLU;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Scene;

/**
 * Advances a scene on a device. Its state stays there, in two buffers that take turns.
 *
 * <p>Work goes on the default queue of the {@link CLU}, which the solver borrows. Not thread-safe.
 */
public final class Solver implements AutoCloseable {
  private final Workspace workspace;
  private final Scene scene;
  private final Layout layout;
  private final Stepper stepper;
  private CLBuffer<float[]> current;
  private CLBuffer<float[]> spare;

  /** Starts the scene, on the kernel that is tuned for the device. */
  public Solver(CLU clu, Scene scene) {
    this(clu, scene, StepKernel.tunedFor(clu.getDevice()));
  }

  /** Starts the scene, on the given kernel. */
  public Solver(CLU clu, Scene scene, StepKernel kernel) {
    this.scene = scene;
    workspace = new Workspace(clu);
    layout = new Layout(scene.size());
    current = workspace.floats(layout.stateFloats());
    spare = workspace.floats(layout.stateFloats());
    stepper = kernel.create(workspace, new Physics(workspace, scene, layout), layout);
    reset();
  }

  /** Goes back to the scene's start. */
  public void reset() {
    layout.write(scene.sheet().start(), current);
  }

  /** Queues a number of steps. */
  public void step(int steps) {
    for (int left = steps; left > 0; left -= stepper.stepsPerPass()) {
      stepper.pass(current, spare, Math.min(left, stepper.stepsPerPass()));
      CLBuffer<float[]> stepped = spare;
      spare = current;
      current = stepped;
    }
  }

  /** Advances one frame, and waits for it. */
  public void advanceFrame() {
    step(scene.timing().stepsPerFrame());
    finish();
  }

  /** Waits for the queued steps. */
  public void finish() {
    workspace.finish();
  }

  /** Returns x, y and z of each particle in turn, after the queued steps. */
  public float[] positions() {
    return layout.read(current, Layout.Field.POSITION);
  }

  /** Returns the velocities, in the same form as {@link #positions}. */
  public float[] velocities() {
    return layout.read(current, Layout.Field.VELOCITY);
  }

  /** Lends the buffer that holds the state until the next step, for other kernels to read. */
  public CLBuffer<float[]> state() {
    return current;
  }

  public Layout layout() {
    return layout;
  }

  public Scene scene() {
    return scene;
  }

  @Override
  public void close() {
    workspace.close();
  }
}
