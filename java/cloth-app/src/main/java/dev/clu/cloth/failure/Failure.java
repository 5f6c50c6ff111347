package dev.clu.cloth.failure;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A problem that the user can fix, as opposed to a bug. Its message is all that the user sees. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Failure(String message) {
    super(message);
  }

  private Failure(String message, Throwable cause) {
    super(message, cause);
  }

  /** Returns a mistake on a line of a file, in the form that editors can jump to. */
  public static Failure at(String file, int line, String problem) {
    return new Failure(file + ":" + line + ": " + problem);
  }

  public static Failure reading(Path file, IOException cause) {
    return new Failure("can't read " + file + ": " + reason(cause), cause);
  }

  public static Failure writing(Path file, IOException cause) {
    return new Failure("can't write " + file + ": " + reason(cause), cause);
  }

  public static Failure outOfMemory(OutOfMemoryError cause) {
    return new Failure(
        "Java ran out of memory; use fewer particles, or raise the limit with JAVA_OPTS=-Xmx2g",
        cause);
  }

  private static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied";
    } else if (cause instanceof NoSuchFileException) {
      return "there is no such file";
    } else if (cause instanceof FileSystemException problem && problem.getReason() != null) {
      return problem.getReason();
    }
    return String.valueOf(cause.getMessage());
  }
}
