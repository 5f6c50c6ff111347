package dev.clu;

/**
 * OpenCL can't be used: there is no driver, no device like the one asked for, or no native library
 * for this system. The message says what to install or to choose.
 */
public final class CLUnavailableException extends CLException {
  private static final long serialVersionUID = 1L;

  CLUnavailableException(String message, int code) {
    super(message, code);
  }
}
