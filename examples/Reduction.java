package examples;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLLocal;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Sums a million numbers. Each work-group folds its part in local memory. */
public final class Reduction {
  /** A power of two, so that it halves down to 1. */
  private static final int GROUP_SIZE = 64;

  private static final String SOURCE =
      """
      kernel void sum(global const int* values, int count, local long* part, global long* sums) {
        size_t i = get_global_id(0), own = get_local_id(0);
        part[own] = i < count ? values[i] : 0;
        for (size_t width = get_local_size(0) / 2; width > 0; width /= 2) {
          barrier(CLK_LOCAL_MEM_FENCE);
          if (own < width) part[own] += part[own + width];
        }
        if (own == 0) sums[get_group_id(0)] = part[0];
      }
      """;

  private Reduction() {}

  public static void main(String[] args) {
    int[] numbers = IntStream.rangeClosed(1, 1_000_001).toArray();
    int groups = (numbers.length + GROUP_SIZE - 1) / GROUP_SIZE;
    CLRange range = CLRange.of(numbers.length).local(GROUP_SIZE).roundUp();
    try (CLU clu = CLU.open();
        CLKernel sum = clu.createKernelFromString(SOURCE, "sum.cl", "sum");
        CLBuffer<int[]> values = clu.createMem(numbers);
        CLBuffer<long[]> sums = clu.createMem(CLType.LONG, groups)) {
      CLLocal part = CLLocal.of(CLType.LONG, GROUP_SIZE);
      clu.getCommandQueue().launch(sum, range, values, numbers.length, part, sums);
      System.out.println(LongStream.of(sums.read()).sum());
    }
  }
}
