package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.stream.CLStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sub-devices, and buffers that move between the devices of a context. */
class SubDevicesTest extends OnDevice {
  private static final int PARTITION_MAX_SUB_DEVICES = 0x1043;

  private boolean isDivisible() {
    return clu.getDevice().getInfoLong(PARTITION_MAX_SUB_DEVICES) > 1;
  }

  private List<CLDevice> twoParts() {
    assumeTrue(isDivisible(), "the device has no sub-devices");
    return clu.getDevice().partition(1, 1);
  }

  @Test
  void aPartIsADeviceThatIsMadeOnce() {
    List<CLDevice> parts = twoParts();
    assertThat(parts).extracting(CLDevice::getComputeUnits).containsExactly(1, 1);
    assertThat(parts.get(1).getName()).isEqualTo(clu.getDevice().getName() + ", part 2 of 2");
    assertThat(twoParts()).isEqualTo(parts);
    try (CLU part = CLU.open(parts.get(1))) {
      assertThat(CLStream.range(part, 1000).sum()).isEqualTo(499_500);
    }
  }

  @Test
  void twoPartsOfAContextWorkOnOneBufferInTurn() {
    List<CLDevice> parts = twoParts();
    try (CLU both = CLU.open(parts.get(0), parts.get(1));
        CLCommandQueue second = both.createCommandQueue(parts.get(1));
        CLKernel saxpy = both.createKernelFromString(SAXPY, "saxpy.cl", "saxpy");
        CLBuffer<float[]> x = both.createMem(new float[] {1})) {
      assertThat(saxpy.getDevices()).isEqualTo(parts);
      CLEvent first = both.getCommandQueue().launchAsync(saxpy, ONE, List.of(), 2f, x, x);
      second.migrateAsync(x, first).close();
      second.launch(saxpy, ONE, 4f, x, x);
      assertThat(x.read()).containsExactly(15f);
    }
  }

  @Test
  void numbersThatTheDeviceCannotGiveAreRefused() {
    twoParts();
    int all = clu.getDevice().getComputeUnits();
    for (int[] units : new int[][] {{}, {0}, {-1, 1}, {all, 1}}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> clu.getDevice().partition(units))
          .withMessageContaining("has " + all + " compute units");
    }
  }

  @Test
  void aDeviceThatCannotBeDividedSaysSo() {
    assumeFalse(isDivisible(), "the device has sub-devices");
    assertThatThrownBy(() -> clu.getDevice().partition(1))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageEndingWith("can't be divided into sub-devices");
  }

  @Test
  void aMigrationWaitsForItsEventsAndKeepsTheContents() {
    CLBuffer<int[]> x = clu.createMem(new int[] {1, 2});
    CLUserEvent gate = clu.createUserEvent();
    CLEvent moved = queue.migrateAsync(x, gate);
    assertThat(moved.toString()).contains("migrate", "pending");
    gate.complete();
    moved.await();
    assertThat(x.read()).containsExactly(1, 2);
    queue.migrateAsync(clu.createMem(new int[0])).await();
    try (CLU other = CLU.open()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> other.getCommandQueue().migrateAsync(x));
    }
  }
}
