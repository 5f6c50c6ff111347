package dev.clu.stream;

import dev.clu.CLDevice;
import dev.clu.internal.Settings;
import java.util.Locale;

/**
 * What the kernels and their launches need to know of a device.
 *
 * @param usesPtx whether the kernels may hold NVIDIA's instructions
 * @param maxGroup the largest work-group to use, which is a power of two
 * @param spareBytes the most scratch to spend on saving time, and to keep when it is idle
 * @param cutsLoops whether the driver ends long loops early
 */
record Tuning(
    Family family,
    boolean usesPtx,
    int computeUnits,
    int maxGroup,
    long localBytes,
    long spareBytes,
    boolean hasDoubles,
    boolean cutsLoops,
    String options) {
  /** The kernels that suit a kind of device. Each family runs on the others too, but slowly. */
  enum Family {
    /** A work-item has a core to itself and runs a long loop, which the compiler may vectorise. */
    CPU,
    /** The work-items of a group run side by side, and no group waits for another. */
    GPU,
    /** Groups also look back at those before them, which saves reading the elements twice. */
    NVIDIA
  }

  private static final int SINGLE_FP_CONFIG = 0x101B;
  private static final int CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7;
  private static final int NATIVE_VECTOR_WIDTH_FLOAT = 0x103A;

  /** A CPU's driver keeps the local arrays of a whole work-group on one thread's stack. */
  private static final int GROUP_PRIVATE_BYTES = 128 << 10;

  static Tuning of(CLDevice device) {
    boolean takesPtx = device.hasExtension("cl_nv_device_attribute_query");
    Family family = familyOf(device, takesPtx);
    if (family != Family.CPU && device.hasQuirk("faulty-barriers")) {
      throw new UnsupportedOperationException(
          "the driver of "
              + device
              + " miscompiles the kernels for GPUs; leave clu.stream.kernels unset, or see the"
              + " quirk faulty-barriers");
    }
    boolean roundsCorrectly =
        (device.getInfoLong(SINGLE_FP_CONFIG) & CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    return new Tuning(
        family,
        takesPtx && family == Family.NVIDIA,
        device.getComputeUnits(),
        Integer.highestOneBit((int) Math.min(256, device.getMaxWorkGroupSize())),
        device.getLocalMemorySize(),
        Math.min(device.getGlobalMemorySize() / 8, device.getMaxAllocationSize()),
        device.supports(CLDevice.Feature.DOUBLE),
        device.hasQuirk("bounded-loops"),
        "-cl-std=CL1.2 -w" + (roundsCorrectly ? " -cl-fp32-correctly-rounded-divide-sqrt" : ""));
  }

  private static Family familyOf(CLDevice device, boolean takesPtx) {
    String choice = Settings.choice("clu.stream.kernels", "auto", "cpu", "gpu", "nvidia");
    if (choice.equals("nvidia") && !device.hasExtension("cl_khr_int64_base_atomics")) {
      throw new UnsupportedOperationException(
          "clu.stream.kernels=nvidia needs atomics of 64 bits, which " + device + " lacks");
    } else if (!choice.equals("auto")) {
      return Family.valueOf(choice.toUpperCase(Locale.ROOT));
    }
    // Mesa's CPU device has no vectors of its own, and runs work-items side by side as a GPU does.
    boolean isVectorCpu =
        device.getType() == CLDevice.Type.CPU && device.getInfoLong(NATIVE_VECTOR_WIDTH_FLOAT) > 1;
    return isVectorCpu ? Family.CPU : takesPtx ? Family.NVIDIA : Family.GPU;
  }

  boolean isSerial() {
    return family == Family.CPU;
  }

  boolean looksBack() {
    return family == Family.NVIDIA;
  }

  boolean canSpare(long length, int elementSize) {
    return length < Integer.MAX_VALUE - 8 && length * elementSize <= spareBytes;
  }

  /** Returns the local memory for one work-group's tile, which leaves room for several groups. */
  long localBudget() {
    // NVIDIA's compute units have several times the local memory that one work-group may use.
    return (usesPtx ? localBytes : Math.min(localBytes / 2, 36 << 10)) - 256;
  }

  /** Returns the size of a work-group whose work-items each need this much local memory. */
  int groupFor(FusedChain chain, int localBytesEach) {
    long byLocal = localBudget() / Math.max(1, localBytesEach);
    long most = Math.min(maxGroup, Math.min(byLocal, GROUP_PRIVATE_BYTES / chain.privateBytes()));
    return Integer.highestOneBit((int) Math.max(1, most));
  }

  /** Returns how many indices each work-group takes, in whole tiles, so that the device is full. */
  long shareOf(long length, int tile) {
    return shareOf(length, tile, isSerial() ? 4 : 8);
  }

  long shareOf(long length, int tile, int groupsPerUnit) {
    long even = Numbers.ceilDiv(length, (long) computeUnits * groupsPerUnit);
    // A core takes microseconds to wake, and a driver that cuts loops short needs short ones.
    long share = isSerial() ? Math.max(even, 1 << 15) : cutsLoops ? Math.min(even, 1 << 17) : even;
    return tile * Math.max(1, Numbers.ceilDiv(share, tile));
  }
}
