package dev.clu.bench;

import dev.clu.CLBuffer;
import dev.clu.CLCommandQueue;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLTrace;
import dev.clu.CLType;
import dev.clu.CLU;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench trace}: what tracing costs a small launch, and how much of a pipeline it sees. */
@Command(
    name = "trace",
    description = "Times launches with and without a trace, and traces a pipeline.")
final class TraceCommand implements Callable<Integer> {
  private static final int ROUNDS = 15;
  private static final int PART = 8 << 20;
  private static final int PARTS = 16;

  private static final String SOURCE =
      """
      kernel void nothing(global float* x) {}
      kernel void churn(global float* x, int rounds) {
        float value = x[get_global_id(0)];
        for (int i = 0; i < rounds; i++) value = value * 0.5f + 1;
        x[get_global_id(0)] = value;
      }
      """;

  @Option(
      names = "--save",
      description = "Where the pipeline's trace goes (default: ${DEFAULT-VALUE}).")
  private Path save = Path.of("pipeline.json");

  @Option(
      names = "--rounds",
      description = "The work of the pipeline's kernel (default: ${DEFAULT-VALUE}).")
  private int rounds = 16;

  @Override
  public Integer call() throws IOException {
    Path scratch = Files.createTempFile("launches", ".json");
    try (CLU clu = CLU.open()) {
      System.out.println(clu.getDevice());
      try (CLKernel kernel = clu.createKernelFromString(SOURCE, "bench.cl", "nothing");
          CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1)) {
        CLCommandQueue queue = clu.getCommandQueue();
        Runnable launch = () -> queue.launch(kernel, CLRange.of(1), x);
        compare(clu, scratch, "launch", 10_000, launch);
        compare(
            clu,
            scratch,
            "launch and finish",
            2000,
            () -> {
              launch.run();
              queue.finish();
            });
      }
      float[][] parts = {new float[PART], new float[PART]};
      try (CLTrace trace = clu.trace(save)) {
        pipeline(clu, parts);
        System.out.printf("%n%s%n", trace);
      }
    } finally {
      Files.delete(scratch);
    }
    return 0;
  }

  /** A trace is closed inside the timed stretch, so the work of its own thread is paid for. */
  @SuppressWarnings("try") // The trace does its work by being open.
  private static void compare(CLU clu, Path file, String name, int count, Runnable work) {
    double[][] micros = new double[3][ROUNDS];
    // The first two rounds warm the JIT up.
    for (int round = -2; round < ROUNDS; round++) {
      for (int mode = 0; mode < micros.length; mode++) {
        long start;
        try (CLTrace trace = mode == 0 ? null : mode == 1 ? clu.trace() : clu.trace(file)) {
          start = System.nanoTime();
          for (int i = 0; i < count; i++) {
            work.run();
          }
          clu.getCommandQueue().finish();
        }
        micros[mode][Math.max(round, 0)] = (System.nanoTime() - start) / 1e3 / count;
      }
    }
    Arrays.stream(micros).forEach(Arrays::sort);
    System.out.printf(
        Locale.ROOT,
        "%-18s off %6.2f us, table %6.2f us, table and file %6.2f us%n",
        name,
        micros[0][ROUNDS / 2],
        micros[1][ROUNDS / 2],
        micros[2][ROUNDS / 2]);
  }

  /** Sends an array through two queues in turn, from the build to the release of the buffers. */
  private void pipeline(CLU clu, float[][] parts) {
    try (CLKernel churn = clu.createKernelFromString(SOURCE, "bench.cl", "churn");
        CLCommandQueue even = clu.createCommandQueue();
        CLCommandQueue odd = clu.createCommandQueue();
        CLBuffer<float[]> evenBuffer = clu.createMem(CLType.FLOAT, PART);
        CLBuffer<float[]> oddBuffer = clu.createMem(CLType.FLOAT, PART)) {
      for (int part = 0; part < PARTS; part++) {
        CLCommandQueue queue = part % 2 == 0 ? even : odd;
        CLBuffer<float[]> buffer = part % 2 == 0 ? evenBuffer : oddBuffer;
        queue.writeAsync(buffer, parts[part % 2]).close();
        queue.launch(churn, CLRange.of(PART), buffer, rounds);
        queue.readAsync(buffer, parts[part % 2]).close();
      }
      even.finish();
      odd.finish();
    }
  }
}
