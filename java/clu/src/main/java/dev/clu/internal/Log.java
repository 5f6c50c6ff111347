package dev.clu.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;

/** The library's {@link System.Logger}, which is called {@code dev.clu}. */
public final class Log {
  public static final Logger LOGGER = System.getLogger("dev.clu");

  private Log() {}

  /** Called by the native library. */
  static void fromNative(boolean isWarning, String message) {
    LOGGER.log(isWarning ? Level.WARNING : Level.DEBUG, message);
  }
}
