package dev.clu;

/** A program didn't compile. The message leads with the file, the line and the source text. */
public final class CLBuildException extends CLException {
  private static final long serialVersionUID = 1L;

  /** The compiler's output. */
  private final String log;

  CLBuildException(String message, int code, String log) {
    super(message, code);
    this.log = log;
  }

  /** Returns the compiler's whole output, in a section for each device. */
  public String getLog() {
    return log;
  }
}
