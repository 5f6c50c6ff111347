package dev.clu;

/** A failure in OpenCL. The message names the call, the status, and what that usually means. */
public sealed class CLException extends RuntimeException
    permits CLBuildException, CLProfileException, CLUnavailableException {
  // Naming the subclasses also keeps them in a minimised jar, though only native code throws some.

  /** The {@linkplain #getCode() code} of a failure that has no OpenCL status. */
  public static final int NO_CODE = Integer.MIN_VALUE;

  private static final long serialVersionUID = 1L;

  /** The status. */
  private final int code;

  CLException(String message, int code) {
    super(message);
    this.code = code;
  }

  /** Returns the OpenCL status, such as -5 for {@code CL_OUT_OF_RESOURCES}, or {@link #NO_CODE}. */
  public int getCode() {
    return code;
  }
}
