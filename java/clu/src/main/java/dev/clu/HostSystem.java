package dev.clu;

import java.util.Locale;

/** The system that this JVM runs on, in the words that name the jar's native folders. */
final class HostSystem {
  private HostSystem() {}

  static String os() {
    String name = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    if (name.startsWith("windows")) {
      return "windows";
    }
    return name.startsWith("mac") ? "macos" : name.replace(" ", "");
  }

  /** Returns a name such as {@code linux-x86_64}. */
  static String platform() {
    String arch = System.getProperty("os.arch").toLowerCase(Locale.ROOT);
    return os() + "-" + arch.replace("amd64", "x86_64").replace("arm64", "aarch64");
  }
}
