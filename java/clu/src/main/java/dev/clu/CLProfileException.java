package dev.clu;

/** A device profile can't be read, written or measured. The codes are LibreOffice's. */
public final class CLProfileException extends CLException {
  /** The profile's path is empty. */
  public static final int INVALID_PROFILE = 1000;

  /** The caller's workload threw the exception that is this one's cause. */
  public static final int WORKLOAD_ERROR = 1004;

  /** The file is missing, too large or not XML, or it can't be written. */
  public static final int FILE_ERROR = 1005;

  /** The file has another version, an unknown type, or a missing or negative time. */
  public static final int PROFILE_FILE_ERROR = 1007;

  private static final long serialVersionUID = 1L;

  CLProfileException(String message, int code) {
    super(message, code);
  }
}
