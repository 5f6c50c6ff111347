package examples;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.Arrays;

/** Adds two arrays on the device. */
public final class VectorAdd {
  private static final String SOURCE =
      """
      kernel void add(global const float* a, global const float* b, global float* sum) {
        size_t i = get_global_id(0);
        sum[i] = a[i] + b[i];
      }
      """;

  private VectorAdd() {}

  public static void main(String[] args) {
    try (CLU clu = CLU.open();
        CLKernel add = clu.createKernelFromString(SOURCE, "add.cl", "add");
        CLBuffer<float[]> a = clu.createMem(new float[] {1, 2, 3, 4});
        CLBuffer<float[]> b = clu.createMem(new float[] {10, 20, 30, 40});
        CLBuffer<float[]> sum = clu.createMem(CLType.FLOAT, a.getLength())) {
      clu.getCommandQueue().launch(add, CLRange.of(sum.getLength()), a, b, sum);
      System.out.println(Arrays.toString(sum.read()));
    }
  }
}
