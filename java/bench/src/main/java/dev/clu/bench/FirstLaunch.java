package dev.clu.bench;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A small application for {@link StartupCommand} to run. It prints the nanoseconds until its kernel
 * is built, and until its first launch has finished.
 */
final class FirstLaunch {
  private static final int KERNELS = 8;
  private static final String KERNEL =
      """
      kernel void wave@(global float* x) {
        float v = x[get_global_id(0)];
        for (int i = 0; i < 4 + @; i++) {
          v = sin(v) * exp(-v * v) + pow(fabs(v), 1.@f) + atan2(v, @.5f);
        }
        x[get_global_id(0)] = v;
      }
      """;

  private FirstLaunch() {}

  public static void main(String[] args) {
    String source =
        IntStream.range(0, KERNELS)
            .mapToObj(i -> KERNEL.replace("@", String.valueOf(i)))
            .collect(Collectors.joining());
    try (CLU clu = CLU.open();
        CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1024)) {
      long start = System.nanoTime();
      try (CLKernel kernel = clu.createKernelFromString(source, "waves.cl", "wave0")) {
        long built = System.nanoTime();
        clu.getCommandQueue().launch(kernel, CLRange.of(x.getLength()), x);
        clu.getCommandQueue().finish();
        long finished = System.nanoTime();
        System.out.println((built - start) + " " + (finished - start));
      }
    }
  }
}
