package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;

/**
 * Threads launch on slices that overlap those they have just closed, with work still queued. Takes
 * the number of slices that each makes.
 */
final class SliceChurn {
  private static final int THREADS = 4;
  private static final int LENGTH = 1024;

  /** In ints; any device can align it. */
  private static final int ALIGNMENT = 256;

  public static void main(String[] args) {
    int rounds = Integer.parseInt(args[0]) / 100;
    try (CLU clu = CLU.open();
        CLKernel add = clu.createKernelFromString(RandomCalls.SOURCE, "add.cl", "add")) {
      Threads.run(
          THREADS,
          number -> {
            Random random = new Random(number);
            for (int round = 0; round < rounds; round++) {
              churnOneBuffer(clu, add, random);
            }
          });
    }
    System.out.println("right");
  }

  private static void churnOneBuffer(CLU clu, CLKernel add, Random random) {
    int[] model = new int[LENGTH];
    try (CLBuffer<int[]> whole = clu.createMem(model)) {
      for (int i = 0; i < 100; i++) {
        int offset = ALIGNMENT * random.nextInt(LENGTH / ALIGNMENT);
        int count = 1 + random.nextInt(LENGTH - offset);
        try (CLBuffer<int[]> slice = whole.slice(offset, count)) {
          clu.getCommandQueue().launch(add, OnDevice.ONE, slice, count, i);
          if (random.nextBoolean()) {
            clu.getCommandQueue().launch(add, OnDevice.ONE, whole, LENGTH, 0);
          }
        }
        for (int j = offset; j < offset + count; j++) {
          model[j] += i;
        }
      }
      assertThat(whole.read()).isEqualTo(model);
    }
  }
}
