package dev.clu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** The queries that return arrays, and the sizes of sub-groups. */
class GroupSizesTest extends OnDevice {
  private static final int VENDOR_ID = 0x1001;
  private static final int PLATFORM_NAME = 0x0902;

  @Test
  void theLargestSizesAreThoseThatALaunchIsHeldTo() {
    long[] sizes = clu.getDevice().getMaxWorkItemSizes();
    assertThat(sizes).hasSize(3);
    CLKernel saxpy = saxpy();
    assertThat(saxpy.getCLU()).isSameAs(clu);
    CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1);
    CLRange tooDeep = CLRange.of(1, 1, sizes[2] + 1).local(1, 1, sizes[2] + 1);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> queue.launch(saxpy, tooDeep, 1f, x, x))
        .withMessageContaining(String.valueOf(sizes[2]));
  }

  @Test
  void anyPropertyComesAsBytes() {
    CLDevice device = clu.getDevice();
    assertThat(device.getInfoBytes(VENDOR_ID).getInt())
        .isEqualTo((int) device.getInfoLong(VENDOR_ID));
    assertThatIllegalArgumentException().isThrownBy(() -> device.getInfoLongs(VENDOR_ID));
    assertThat(UTF_8.decode(device.getPlatform().getInfoBytes(PLATFORM_NAME)).toString())
        .startsWith(device.getPlatform().getName());
  }

  @Test
  void theSizeOfASubGroupIsWhatItsKernelSeesOrIsSaidToBeMissing() {
    CLDevice device = clu.getDevice();
    if (!device.supports(CLDevice.Feature.SUB_GROUPS)) {
      assertThatThrownBy(() -> saxpy().getSubGroupSize(device, 64))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageEndingWith("has no sub-groups");
      return;
    }
    String source =
        "kernel void k(global int* x) { x[get_global_id(0)] = get_max_sub_group_size(); }";
    CLKernel kernel =
        clu.createProgram(CLSource.of("k.cl", source)).build("-cl-std=CL3.0").createKernel("k");
    CLBuffer<int[]> seen = clu.createMem(CLType.INT, 64);
    queue.launch(kernel, CLRange.of(64).local(64), seen);
    assertThat(seen.read()).containsOnly((int) kernel.getSubGroupSize(device, 64));
    assertThatIllegalArgumentException().isThrownBy(() -> kernel.getSubGroupSize(device));
    assertThatIllegalArgumentException().isThrownBy(() -> kernel.getSubGroupSize(device, 8, -1));
  }
}
