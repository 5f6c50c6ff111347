package dev.clu.internal;

/** The native library can't be loaded. The message says what to do about it. */
public final class LoadingException extends Exception {
  private static final long serialVersionUID = 1L;

  LoadingException(String message) {
    super(message);
  }
}
