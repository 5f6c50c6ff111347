package dev.clu;

import dev.clu.internal.LoadingException;
import dev.clu.internal.NativeLibrary;

/** The way into the native library, for the calls that may be a program's first. */
final class Library {
  private Library() {}

  /** Makes the native methods callable, or throws {@link CLUnavailableException}. */
  static void require() {
    try {
      NativeLibrary.require();
    } catch (LoadingException e) {
      throw new CLUnavailableException(String.valueOf(e.getMessage()), CLException.NO_CODE);
    }
  }
}
