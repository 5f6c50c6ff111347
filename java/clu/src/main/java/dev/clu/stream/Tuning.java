package dev.clu.stream;

import dev.clu.CLDevice;
import dev.clu.internal.Settings;

/**
 * What the kernels and their launches need to know of a device.
 *
 * @param isSerial whether a work-item has a core to itself and should run a long loop, as on a CPU
 *     whose compiler vectorises loops. Otherwise the work-items of a group run side by side.
 * @param maxGroup the largest work-group to use, which is a power of two
 */
record Tuning(
    boolean isSerial,
    int computeUnits,
    int maxGroup,
    long localBytes,
    boolean hasDoubles,
    String options) {
  private static final int SINGLE_FP_CONFIG = 0x101B;
  private static final int CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
  private static final int NATIVE_VECTOR_WIDTH_FLOAT = 0x103A;

  /** A CPU's driver keeps the local arrays of a whole work-group on one thread's stack. */
  private static final int GROUP_PRIVATE_BYTES = 128 << 10;

  static Tuning of(CLDevice device) {
    boolean isVectorCpu =
        device.getType() == CLDevice.Type.CPU && device.getInfoLong(NATIVE_VECTOR_WIDTH_FLOAT) > 1;
    String family = Settings.choice("clu.stream.kernels", "auto", "cpu", "gpu");
    boolean roundsCorrectly =
        (device.getInfoLong(SINGLE_FP_CONFIG) & CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return new Tuning(
        family.equals("auto") ? isVectorCpu : family.equals("cpu"),
        device.getComputeUnits(),
        Integer.highestOneBit((int) Math.min(256, device.getMaxWorkGroupSize())),
        device.getLocalMemorySize(),
        device.supports(CLDevice.Feature.DOUBLE),
        "-cl-std=CL1.2 -w" + (roundsCorrectly ? " -cl-fp32-correctly-rounded-divide-sqrt" : ""));
  }

  /** Returns the size of a work-group whose work-items each need this much local memory. */
  int groupFor(FusedChain chain, int localBytesEach) {
    long byLocal = localBytes / 2 / Math.max(1, localBytesEach);
    int privateBytes = chain.translation.privateBytes() + 4 * chain.element.size();
    long most = Math.min(maxGroup, Math.min(byLocal, GROUP_PRIVATE_BYTES / privateBytes));
    return Integer.highestOneBit((int) Math.max(1, most));
  }
}
