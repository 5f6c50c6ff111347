package dev.clu;

import java.util.Arrays;

/** A whole program, for child JVMs. It prints its result, or the exception. */
public final class Saxpy {
  static final String RESULT = "[12.0, 24.0]";

  private Saxpy() {}

  public static void main(String[] args) {
    System.out.println("available " + CLU.isAvailable());
    try (CLU clu = CLU.open()) {
      System.out.println(clu.getDevice().getName() + " " + Arrays.toString(run(clu)));
    } catch (CLException e) {
      System.out.println(e + " [" + e.getCode() + "]");
    }
  }

  static float[] run(CLU clu) {
    try (CLKernel saxpy = clu.createKernelFromString(OnDevice.SAXPY, "saxpy.cl", "saxpy");
        CLBuffer<float[]> x = clu.createMem(new float[] {1, 2});
        CLBuffer<float[]> y = clu.createMem(new float[] {10, 20})) {
      CLU.setKernelArgs(saxpy, 2f, x, y);
      clu.getCommandQueue().launch(saxpy, CLRange.of(2));
      return y.read();
    }
  }
}
