package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;

/**
 * Threads launch on slices and close them with work still queued, in buffers of their own and in
 * one that they share. Takes the number of slices that each makes.
 */
final class SliceChurn {
  private static final int THREADS = 4;
  private static final int LENGTH = 4096;
  private static final int SLICES_PER_ROUND = 25;

  /** In ints; any device can align it. */
  private static final int ALIGNMENT = 256;

  private final CLU clu = CLU.open();
  private final CLProgram program =
      clu.createProgram(CLSource.of("add.cl", RandomCalls.SOURCE)).build();
  private final boolean mayOverlap = !clu.getDevice().getPlatform().getName().contains("NVIDIA");

  public static void main(String[] args) {
    SliceChurn churn = new SliceChurn();
    for (int made = 0; made < Integer.parseInt(args[0]); made += 2 * SLICES_PER_ROUND) {
      int seed = made;
      try (CLBuffer<int[]> shared = churn.clu.createMem(CLType.INT, THREADS * LENGTH)) {
        Threads.run(THREADS, thread -> churn.round(shared, thread, new Random(seed + thread)));
      }
    }
    System.out.println("right");
  }

  private void round(CLBuffer<int[]> shared, int thread, Random random) {
    try (CLKernel add = program.createKernel("add");
        CLBuffer<int[]> own = clu.createMem(CLType.INT, LENGTH)) {
      churn(shared, thread * LENGTH, add, random);
      churn(own, 0, add, random);
      // The launch outlives the slice and its parent.
      try (CLBuffer<int[]> last = own.slice(ALIGNMENT, ALIGNMENT - 1)) {
        clu.getCommandQueue().launch(add, OnDevice.ONE, last, last.getLength(), 1);
      }
    }
  }

  private void churn(CLBuffer<int[]> whole, int start, CLKernel add, Random random) {
    int[] model = new int[LENGTH];
    whole.write(start, model, 0, LENGTH);
    for (int i = 0; i < SLICES_PER_ROUND; i++) {
      int offset = ALIGNMENT * random.nextInt(LENGTH / ALIGNMENT);
      int count = mayOverlap ? 1 + random.nextInt(LENGTH - offset) : ALIGNMENT - 1;
      try (CLBuffer<int[]> slice = whole.slice(start + offset, count)) {
        clu.getCommandQueue().launch(add, OnDevice.ONE, slice, count, i);
        if (random.nextBoolean()) {
          clu.getCommandQueue().launch(add, OnDevice.ONE, whole, 0, 0);
        }
      }
      for (int j = offset; j < offset + count; j++) {
        model[j] += i;
      }
    }
    int[] actual = new int[LENGTH];
    whole.read(start, actual, 0, LENGTH);
    assertThat(actual).isEqualTo(model);
  }
}
