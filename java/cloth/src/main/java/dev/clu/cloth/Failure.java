package dev.clu.cloth;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;

/** A reason for the command to stop that is no bug. Its message is all that the user sees. */
final class Failure extends Exception {
  private static final long serialVersionUID = 1;

  private Failure(String message, Throwable cause) {
    super(message, cause);
  }

  static Failure writing(Path file, IOException cause) {
    String reason = cause.getMessage();
    if (cause instanceof AccessDeniedException) {
      reason = "permission denied";
    } else if (cause instanceof FileSystemException problem) {
      reason = problem.getReason() != null ? problem.getReason() : "the file can't be created";
    }
    return new Failure("can't write " + file + ": " + reason, cause);
  }

  static Failure outOfMemory(OutOfMemoryError cause) {
    return new Failure(
        "Java ran out of memory; use a smaller --size, or raise the limit with JAVA_OPTS=-Xmx2g",
        cause);
  }
}
