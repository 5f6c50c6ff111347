package dev.clu.cloth.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** The times that some work has taken. */
final class Samples {
  private final Runnable work;
  private final List<Double> seconds = new ArrayList<>();

  Samples(Runnable work) {
    this.work = work;
  }

  static double time(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) * 1e-9;
  }

  /** Returns the median of {@code count} runs, after as many to warm up. */
  static double median(int count, Runnable work) {
    Samples samples = new Samples(work);
    IntStream.range(0, count).forEach(i -> work.run());
    IntStream.range(0, count).forEach(i -> samples.take());
    return samples.median();
  }

  double median() {
    Collections.sort(seconds);
    return (seconds.get((seconds.size() - 1) / 2) + seconds.get(seconds.size() / 2)) / 2;
  }

  double take() {
    double taken = time(work);
    seconds.add(taken);
    return taken;
  }
}
