package dev.clu.internal;

import org.jspecify.annotations.Nullable;

/**
 * Lets the driver come to rest before the JVM exits. A shutdown hook keeps its class loader alive,
 * so this one is installed only while CLU has native objects.
 */
final class ExitHook {
  private static @Nullable Thread hook;

  private ExitHook() {}

  static synchronized void install() {
    if (hook == null) {
      hook = new Thread(null, ExitHook::run, "clu-exit", 0, false);
      hook.setContextClassLoader(null);
      try {
        Runtime.getRuntime().addShutdownHook(hook);
      } catch (IllegalStateException alreadyShuttingDown) {
        prepareExit();
      }
    }
  }

  /** The caller has seen {@link #comeToRest} return, with no native object made since. */
  static synchronized void remove() {
    try {
      if (hook != null) {
        Runtime.getRuntime().removeShutdownHook(hook);
        hook = null;
      }
    } catch (IllegalStateException alreadyShuttingDown) {
      Log.LOGGER.log(System.Logger.Level.DEBUG, "the exit hook is already running");
    }
  }

  private static void run() {
    prepareExit();
    if (Checking.isOn()) {
      Leak.reportAtExit();
    }
  }

  /** Waits for the work that closed objects have left behind. */
  static native void comeToRest();

  private static native void prepareExit();
}
