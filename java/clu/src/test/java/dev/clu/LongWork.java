package dev.clu;

import java.time.Duration;

/**
 * Keeps a queue busy for a chosen time, on any device. It uses one work-item, which leaves the rest
 * of the device free, and many short loops, because Mesa's CPU device ends a loop after 65,535
 * rounds.
 */
final class LongWork implements AutoCloseable {
  private static final String SOURCE =
      """
      #define FOUR(step) step step step step
      kernel void busy(global uint* x, int rounds) {
        uint v = x[1];
        for (int i = 0; i < rounds; i++) {
          FOUR(FOUR(FOUR(v = v * v + i;)))
        }
        x[1] = v;
        x[0]++;
      }\
      """;

  private final CLKernel kernel;
  private final CLBuffer<int[]> scratch;
  private final int rounds;
  private final long nanosPerLaunch;

  /** Builds the kernel, and times it on the default queue, which should be idle. */
  LongWork(CLU clu) {
    kernel = clu.createKernelFromString(SOURCE, "busy.cl", "busy");
    // A short queue has no room for seconds of brief launches.
    rounds = clu.getDevice().hasQuirk("short-queues") ? 1_000_000 : 60_000;
    scratch = clu.createMem(CLType.INT, 2);
    long fastest = Long.MAX_VALUE;
    // On a busy machine most launches are held up, and timing those would cut the work short.
    for (int attempt = 0; attempt < 16; attempt++) {
      long start = System.nanoTime();
      launch(clu.getCommandQueue(), scratch, 1);
      clu.getCommandQueue().finish();
      fastest = Math.min(fastest, System.nanoTime() - start);
    }
    nanosPerLaunch = fastest;
  }

  /** Queues about {@code time} of work, and returns the event of its end. */
  CLEvent start(CLCommandQueue queue, Duration time) {
    return start(queue, time, scratch);
  }

  /** The work changes the first two elements of {@code x}, and leaves the first one positive. */
  CLEvent start(CLCommandQueue queue, Duration time, CLBuffer<int[]> x) {
    launch(queue, x, 1 + time.toNanos() / nanosPerLaunch);
    CLEvent end = queue.marker();
    queue.flush();
    return end;
  }

  private void launch(CLCommandQueue queue, CLBuffer<int[]> x, long count) {
    for (long i = 0; i < count; i++) {
      queue.launch(kernel, OnDevice.ONE, x, rounds);
    }
  }

  @Override
  public void close() {
    kernel.close();
    scratch.close();
  }
}
