package dev.clu.internal;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;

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
    Optional<Path> folder = mode.equals("off") ? Optional.empty() : CacheFolder.find();
    return folder.isEmpty()
        ? new CacheSettings(Mode.OFF, "")
        : new CacheSettings(
            Mode.valueOf(mode.toUpperCase(Locale.ROOT)),
            folder.get().resolve("binaries").toString());
  }
}
