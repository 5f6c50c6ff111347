package dev.clu.cloth;

import dev.clu.CLU;
import org.jspecify.annotations.Nullable;

/** The device that all tests share. With no driver, each test that uses it fails. */
public final class TestDevice {
  private static @Nullable CLU clu;

  private TestDevice() {}

  public static synchronized CLU get() {
    if (clu == null) {
      clu = CLU.open();
    }
    return clu;
  }
}
