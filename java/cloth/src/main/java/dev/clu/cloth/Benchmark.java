package dev.clu.cloth;

import dev.clu.cloth.device.Device;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.solver.Solver;
import dev.clu.cloth.solver.StepKernel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Times {@code drape} on the solver that every scene uses, and on the plain kernel.
 *
 * <p>A sample is a frame, timed from Java until the device has finished it. Where a frame would
 * take over a second, it is as many steps as fit in one. The two kernels take turns, so that
 * whatever else the machine is doing falls on both, and each reports its median.
 */
final class Benchmark {
  /** Speeds at one size, in particle-steps a second. */
  record Result(int size, double tuned, double plain) {
    double speedUp() {
      return tuned / plain;
    }
  }

  /** Every kernel's steps a pass divide this. */
  private static final int PROBE_STEPS = 4;

  private static final double MAX_SAMPLE_SECONDS = 1;
  private static final double ENOUGH_SECONDS = 3;
  private static final int MIN_SAMPLES = 5;
  private static final int MAX_SAMPLES = 31;

  private final Solver solver;
  private final int steps;
  private final List<Double> seconds = new ArrayList<>();

  /** Warms the solver up, and sizes its samples. */
  private Benchmark(Solver solver) {
    this.solver = solver;
    time(solver, PROBE_STEPS);
    int probesThatFit = (int) Math.max(MAX_SAMPLE_SECONDS / time(solver, PROBE_STEPS), 1);
    steps = (int) Math.min(solver.timing().stepsPerFrame(), (long) probesThatFit * PROBE_STEPS);
    time(solver, steps);
  }

  static Result measure(Device device, int size) {
    Scene scene = SceneFile.find("drape", warning -> {}).scene(size);
    try (Solver tunedSolver = new Solver(device, scene);
        Solver plainSolver = new Solver(device, scene, StepKernel.PLAIN)) {
      Benchmark tuned = new Benchmark(tunedSolver);
      Benchmark plain = new Benchmark(plainSolver);
      double elapsed = 0;
      for (int i = 0; i < MIN_SAMPLES || (i < MAX_SAMPLES && elapsed < ENOUGH_SECONDS); i++) {
        elapsed += tuned.sample() + plain.sample();
      }
      return new Result(size, tuned.medianSpeed(), plain.medianSpeed());
    }
  }

  private double sample() {
    double taken = time(solver, steps);
    seconds.add(taken);
    return taken;
  }

  private double medianSpeed() {
    Collections.sort(seconds);
    double median = (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
    return (double) steps * solver.scene().shape().particles() / median;
  }

  private static double time(Solver solver, int steps) {
    long start = System.nanoTime();
    solver.step(steps);
    solver.finish();
    return (System.nanoTime() - start) * 1e-9;
  }
}
