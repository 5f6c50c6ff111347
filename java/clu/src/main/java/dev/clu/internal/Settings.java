package dev.clu.internal;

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
  public static String choice(String name, String... choices) {
    String value = get(name);
    String chosen = value == null ? choices[0] : value.strip().toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(chosen)) {
      throw new IllegalArgumentException(
          name + " is '" + value + "', but must be one of " + String.join(", ", choices));
    }
    return chosen;
  }
}
