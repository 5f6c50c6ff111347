package dev.clu.internal;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Settings, each a system property such as {@code clu.device} or else {@code CLU_DEVICE}. */
public final class Settings {
  private Settings() {}

  /** Returns the setting, or null if it is absent or blank. */
  public static @Nullable String get(String name) {
    String value = System.getProperty(name);
    if (value == null || value.isBlank()) {
      value = System.getenv(name.toUpperCase(Locale.ROOT).replace('.', '_'));
    }
    return value == null || value.isBlank() ? null : value;
  }

  /** Returns which of {@code choices} the setting is, in any letter case; the first by default. */
  static String choice(String name, String... choices) {
    String value = get(name);
    String chosen = value == null ? choices[0] : value.strip().toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(chosen)) {
      throw new IllegalArgumentException(
          name + " is '" + value + "', but must be one of " + String.join(", ", choices));
    }
    return chosen;
  }

  /** Returns {@code clu.cache.dir}, or else a folder in this system's place for a user's caches. */
  public static Path cacheFolder() {
    String chosen = get("clu.cache.dir");
    if (chosen != null) {
      return Path.of(chosen).toAbsolutePath();
    }
    Path home = Path.of(System.getProperty("user.home"));
    Path caches =
        switch (HostSystem.os()) {
          case "windows" -> folderIn("LOCALAPPDATA", home.resolve("AppData/Local"));
          case "macos" -> home.resolve("Library/Caches");
          default -> folderIn("XDG_CACHE_HOME", home.resolve(".cache"));
        };
    return caches.resolve("clu").toAbsolutePath();
  }

  private static Path folderIn(String variable, Path fallback) {
    String value = System.getenv(variable);
    return value != null && Path.of(value).isAbsolute() ? Path.of(value) : fallback;
  }
}
