package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Listing, finding and opening devices. */
class DevicesTest extends OnDevice {
  private static final long CONTEXT_PLATFORM = 0x1084;
  private static final int DEVICE_PLATFORM = 0x1031;

  @Test
  void aDeviceDescribesItself() {
    CLDevice device = clu.getDevice();
    assertThat(CLU.isAvailable()).isTrue();
    assertThat(device.getPlatform().getDevices().get(device.getIndex())).isSameAs(device);
    assertThat(device.getName()).isNotBlank().isEqualTo(device.getInfoString(0x102B));
    assertThat(device.getDriverVersion()).containsPattern("\\d");
    assertThat(device.getOpenCLVersion()).isGreaterThanOrEqualTo(device.getOpenCLCVersion());
    assertThat(device.getOpenCLCVersion()).isGreaterThanOrEqualTo(120);
    assertThat(clu.getContext().getDevices()).containsExactly(device);
  }

  @Test
  void aGpuIsPreferredUnlessTheSettingSaysOtherwise() {
    boolean hasGpu =
        CLDevice.all().stream().anyMatch(device -> device.getType() == CLDevice.Type.GPU);
    assertThat(CLDevice.chosen(null).getType())
        .isEqualTo(hasGpu ? CLDevice.Type.GPU : CLDevice.Type.CPU);
  }

  @Test
  void aDeviceIsFoundByTypeIndexesOrName() {
    CLDevice device = clu.getDevice();
    assertThat(CLDevice.find(device.getType().name()).getType()).isEqualTo(device.getType());
    assertThat(CLDevice.find(device.getPlatform().getIndex() + ":" + device.getIndex()))
        .isSameAs(device);
    assertThat(CLDevice.find(device.getName().substring(1).toUpperCase(Locale.ROOT)).getName())
        .isEqualTo(device.getName());
  }

  @Test
  void aSelectorThatMatchesNothingListsTheDevices() {
    assertThatThrownBy(() -> CLDevice.find("abacus"))
        .isInstanceOf(CLUnavailableException.class)
        .hasMessageContainingAll("'abacus'", clu.getDevice().toString());
  }

  @Test
  void wrongIndexesListTheDevices() {
    assertThatThrownBy(() -> new CLU(-1, 99, null))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("no device 99 on platform -1", clu.getDevice().toString());
  }

  @Test
  void contextPropertiesNeedNoPlatformAndNoTerminator() {
    long platform = clu.getDevice().getInfoLong(DEVICE_PLATFORM);
    for (long[] properties :
        new long[][] {
          null, {}, {0}, {CONTEXT_PLATFORM, platform}, {CONTEXT_PLATFORM, platform, 0}
        }) {
      try (CLU opened = openWith(properties)) {
        assertThat(Saxpy.run(opened)).containsExactly(12, 24);
      }
    }
  }

  @Test
  void badContextPropertiesAreRefused() {
    assertThatThrownBy(() -> openWith(CONTEXT_PLATFORM))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has no value");
    assertThatThrownBy(() -> openWith(CONTEXT_PLATFORM, 8))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("not the device's platform");
    assertThatThrownBy(() -> openWith(0x7777, 1))
        .isInstanceOf(CLException.class)
        .hasMessageContaining("clCreateContext failed with CL_INVALID_");
  }

  @Test
  void aDeviceCannotBeOpenedTwiceInOneContext() {
    assertThatThrownBy(() -> CLU.open(clu.getDevice(), clu.getDevice()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("twice");
  }

  private CLU openWith(long... properties) {
    return new CLU(
        clu.getDevice().getPlatform().getIndex(), clu.getDevice().getIndex(), properties);
  }
}
