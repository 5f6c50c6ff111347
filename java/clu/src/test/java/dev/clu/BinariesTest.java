package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Programs from binaries and from SPIR-V. */
class BinariesTest extends OnDevice {
  private CLProgram original;
  private CLDevice device;

  @BeforeAll
  void buildOriginal() {
    device = clu.getDevice();
    original =
        build("typedef int count; kernel void store(global int* out, count n) { *out = n; }");
  }

  private int stored(CLProgram program, int value) {
    CLBuffer<int[]> out = clu.createMem(new int[1]);
    queue.launch(program.createKernel("store"), ONE, out, value);
    return out.read()[0];
  }

  @Test
  void aWrappedBinaryRunsAndKeepsItsChecks() {
    ByteBuffer binary = original.getBinary(device);
    ByteBuffer padded =
        ByteBuffer.allocateDirect(binary.remaining() + 9)
            .position(5)
            .put(binary)
            .flip()
            .position(5);
    CLProgram loaded = clu.createProgramFromBinary(device, padded);
    assertThat(padded.position()).isEqualTo(5);
    assertThat(stored(loaded, 4)).isEqualTo(4);
    assertThat(stored(loaded.build(), 5)).isEqualTo(5);
    assertThat(loaded.getSource()).isEmpty();
    assertThatThrownBy(() -> loaded.createKernel("store").setArg("n", 1f))
        .hasMessageContaining("'n' is count, but got Float");
    assertThat(stored(clu.createProgramFromBinary(device, loaded.getBinary(device)), 6))
        .isEqualTo(6);
  }

  @Test
  void aDriversBareBinaryRunsAndHasItsCountChecked() {
    CLProgram loaded =
        clu.createProgramFromBinary(device, original.getDriverBinary(device)).build();
    assertThat(stored(loaded, 7)).isEqualTo(7);
    assertThatThrownBy(() -> CLU.setKernelArgs(loaded.createKernel("store"), 1))
        .hasMessageEndingWith("takes 2 arguments, but got 1");
  }

  @Test
  void aDamagedBinaryNeverReachesTheDriver() {
    byte[] bytes = original.getBinary(device).array();
    byte[] altered = bytes.clone();
    altered[bytes.length / 2] ^= 1;
    for (byte[] damaged : new byte[][] {altered, Arrays.copyOf(bytes, bytes.length / 2), {}}) {
      assertThatThrownBy(() -> clu.createProgramFromBinary(device, ByteBuffer.wrap(damaged)))
          .isInstanceOfSatisfying(CLException.class, e -> assertThat(e.getCode()).isEqualTo(-42))
          .hasMessageContaining("cut short or altered");
    }
  }

  @Test
  void spirvRunsOnADeviceThatTakesIt() {
    assumeTrue(device.supports(CLDevice.Feature.SPIRV), "the device doesn't take SPIR-V");
    assertThat(stored(clu.createProgramFromSpirv(storeInSpirv()).build(), 8)).isEqualTo(8);
  }

  @Test
  void spirvIsRefusedOnADeviceThatDoesNotTakeIt() {
    assumeFalse(device.supports(CLDevice.Feature.SPIRV), "the device takes SPIR-V");
    assertThatThrownBy(() -> clu.createProgramFromSpirv(storeInSpirv()))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("SPIR-V");
  }

  @Test
  void everyCutOfASpirvModuleIsRefused() {
    for (int length = 0; length < storeInSpirv().limit(); length++) {
      ByteBuffer cut = storeInSpirv().limit(length);
      assertThatThrownBy(() -> clu.createProgramFromSpirv(cut))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  /** Assembles {@code kernel void store(global int* out, int n) { *out = n; }}. */
  private static ByteBuffer storeInSpirv() {
    int[][] instructions = {
      {17, 4}, // Capability Addresses
      {17, 6}, // Capability Kernel
      {14, 2, 2}, // MemoryModel Physical64 OpenCL
      {15, 6, 5, 0x726F7473, 0x65}, // EntryPoint Kernel %5 "store"
      {19, 1}, // %1 = TypeVoid
      {21, 2, 32, 0}, // %2 = TypeInt 32
      {32, 3, 5, 2}, // %3 = TypePointer CrossWorkgroup %2
      {33, 4, 1, 3, 2}, // %4 = TypeFunction %1 %3 %2
      {54, 1, 5, 0, 4}, // %5 = Function %1 None %4
      {55, 3, 6}, // %6 = FunctionParameter %3
      {55, 2, 7}, // %7 = FunctionParameter %2
      {248, 8}, // %8 = Label
      {62, 6, 7}, // Store %6 %7
      {253}, // Return
      {56} // FunctionEnd
    };
    ByteBuffer module = ByteBuffer.allocate(512).order(ByteOrder.LITTLE_ENDIAN);
    module.putInt(0x07230203).putInt(0x00010000).putInt(0).putInt(9).putInt(0);
    for (int[] words : instructions) {
      words[0] |= words.length << 16;
      Arrays.stream(words).forEach(module::putInt);
    }
    return module.flip();
  }
}
