package dev.clu;

import dev.clu.internal.LoadingException;
import dev.clu.internal.NativeLibrary;

/** The way into the native library, for the calls that may be a program's first. */
final class Library {
  private interface Step {
    void run() throws LoadingException;
  }

  private Library() {}

  /** Makes the native methods callable, or throws {@link CLUnavailableException}. */
  static void require() {
    load(NativeLibrary::require);
  }

  /** Does so for the methods that only read a file, and heeds no setting that starts anything. */
  static void requireWithoutDrivers() {
    load(NativeLibrary::requireLoaded);
  }

  private static void load(Step step) {
    try {
      step.run();
    } catch (LoadingException e) {
      throw new CLUnavailableException(String.valueOf(e.getMessage()), CLException.NO_CODE);
    }
  }
}
