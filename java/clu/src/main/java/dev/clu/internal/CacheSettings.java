package dev.clu.internal;

import java.util.Locale;

/**
 * When the binary cache is used, and where it is.
 *
 * @param folder the folder of its entries
 */
public record CacheSettings(Mode mode, String folder) {
  /** The values of {@code clu.cache}. */
  public enum Mode {
    AUTO,
    ON,
    OFF
  }

  /** Returns what the settings say now. */
  public static CacheSettings current() {
    String mode = Settings.choice("clu.cache", "auto", "on", "off");
    return new CacheSettings(
        Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
        Settings.cacheFolder().resolve("binaries").toString());
  }
}
