package dev.clu.internal;

/** How closely a program is watched for mistakes: the setting {@code clu.check}. */
public enum Checking {
  OFF,
  BOUNDS,
  DEEP;

  /** Set before the native library makes its first object, and never changed after that. */
  private static boolean isOn;

  /** Reads the setting, and makes it the one in force. */
  static Checking choose() {
    Checking chosen =
        switch (Settings.choice("clu.check", "false", "true", "deep")) {
          case "true" -> BOUNDS;
          case "deep" -> DEEP;
          default -> OFF;
        };
    isOn = chosen != OFF;
    return chosen;
  }

  /** Returns whether this is checked mode, at either depth. */
  public static boolean isOn() {
    return isOn;
  }
}
