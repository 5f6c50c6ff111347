package dev.clu.cloth.bench;

import dev.clu.CLBuffer;
import dev.clu.CLCommandQueue;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.solver.SpringSolver;
import dev.clu.cloth.solver.StepKernel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.IntConsumer;

/**
 * Times the scene {@code drape} on the tuned solver and on its baselines.
 *
 * <p>A sample is a frame, timed from Java until the device has finished it. Where a frame would
 * take too long, it is as many steps as fit. The contenders take turns, so that whatever else the
 * machine is doing falls on all, and each reports its median.
 */
public final class Benchmark {
  /**
   * Speeds at one size, in particle-steps a second.
   *
   * @param javaLoop measured only beside a CPU device
   * @param copyBytes the bytes a second that the device reads and writes in copying the state
   */
  public record Result(
      int size, double solver, double plain, OptionalDouble javaLoop, double copyBytes) {}

  public static final int DRAWN_SIZE = 1024;
  public static final Viewport DRAWN_VIEW = new Viewport(1920, 1080, 2);

  private static final int PROBE_STEPS = 12;
  private static final double MAX_SAMPLE_SECONDS = 0.5;
  private static final double WARM_UP_SECONDS = 0.3;
  private static final double ENOUGH_SECONDS = 4;
  private static final int MIN_SAMPLES = 5;
  private static final int MAX_SAMPLES = 51;

  /** Copies are timed this many at once, which hides the wait for the last. */
  private static final int COPIES = 16;

  private final int steps;
  private final Samples samples;

  /**
   * Warms a contender up, and sizes its samples. {@code advance} takes steps and waits for them.
   */
  private Benchmark(int stepsPerFrame, IntConsumer advance, Runnable reset) {
    advance.accept(1);
    double probe = 0;
    for (double spent = 0; spent < WARM_UP_SECONDS; spent += probe) {
      probe = Samples.time(() -> advance.accept(PROBE_STEPS));
    }
    reset.run();
    steps =
        (int)
            Math.min(stepsPerFrame, Math.max((long) (MAX_SAMPLE_SECONDS / probe), 1) * PROBE_STEPS);
    samples = new Samples(() -> advance.accept(steps));
  }

  private static Benchmark of(SpringSolver solver) {
    IntConsumer advance =
        steps -> {
          solver.step(steps);
          solver.finish();
        };
    return new Benchmark(solver.timing().stepsPerFrame(), advance, solver::reset);
  }

  public static Result measure(Device device, int size) {
    SceneSpec scene = drape(size);
    try (SpringSolver tuned = new SpringSolver(device, scene);
        SpringSolver plain = new SpringSolver(device, scene, StepKernel.PLAIN)) {
      List<Benchmark> all = new ArrayList<>(List.of(of(tuned), of(plain)));
      if (device.isCpu()) {
        JavaLoop loop = new JavaLoop(scene, tuned.timing().step());
        all.add(new Benchmark(tuned.timing().stepsPerFrame(), loop::step, loop::reset));
      }
      double elapsed = 0;
      for (int i = 0; i < MIN_SAMPLES || (i < MAX_SAMPLES && elapsed < ENOUGH_SECONDS); i++) {
        elapsed += all.stream().mapToDouble(each -> each.samples.take()).sum();
      }
      tuned.requireFinite();
      double[] speeds =
          all.stream()
              .mapToDouble(
                  each -> (double) each.steps * scene.shape().particles() / each.samples.median())
              .toArray();
      return new Result(
          size,
          speeds[0],
          speeds[1],
          Arrays.stream(speeds).skip(2).findAny(),
          copyBytes(tuned, plain));
    }
  }

  private static double copyBytes(SpringSolver source, SpringSolver target) {
    CLBuffer<float[]> from = source.state().particles();
    CLCommandQueue queue = source.device().queue();
    Runnable copies =
        () -> {
          for (int i = 0; i < COPIES; i++) {
            queue.copyAsync(from, 0, target.state().particles(), 0, from.getLength()).close();
          }
          queue.finish();
        };
    return 2.0 * COPIES * Float.BYTES * from.getLength() / Samples.median(3, copies);
  }

  /** Returns the seconds that a picture of the fallen sheet takes, until its pixels are in Java. */
  public static double drawingSeconds(Device device) {
    SceneSpec scene = drape(DRAWN_SIZE);
    try (SpringSolver solver = new SpringSolver(device, scene);
        Renderer renderer = Renderer.of(solver)) {
      solver.step(20 * solver.timing().stepsPerFrame());
      return Samples.median(
          MAX_SAMPLES, () -> renderer.draw(Camera.of(scene.view()), DRAWN_VIEW).release());
    }
  }

  private static SceneSpec drape(int size) {
    return SceneFile.find("drape", warning -> {}).scene(size);
  }
}
