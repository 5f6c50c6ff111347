package dev.clu.cloth;

import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import org.jspecify.annotations.Nullable;

/** The device that all tests share. With no driver, each test that uses it fails. */
public final class TestDevice {
  private static @Nullable Device device;

  private TestDevice() {}

  public static synchronized Device get() {
    if (device == null) {
      device = Device.of(CLU.open());
    }
    return device;
  }
}
