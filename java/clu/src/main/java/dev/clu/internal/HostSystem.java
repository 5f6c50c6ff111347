package dev.clu.internal;

import java.util.Locale;

/** The system that this JVM runs on, in the words that name the jar's native folders. */
public final class HostSystem {
  private HostSystem() {}

  /** Returns {@code linux}, {@code macos}, {@code windows}, or another system's own name. */
  public static String os() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    if (name.startsWith("windows")) {
      return "windows";
    }
    return name.startsWith("mac") ? "macos" : name.replace(" ", "");
  }

  /** Returns a name such as {@code linux-x86_64}. */
  public static String platform() {
    String arch = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
    return os() + "-" + arch.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }
}
