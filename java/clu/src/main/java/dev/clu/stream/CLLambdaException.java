package dev.clu.stream;

/**
 * A lambda does something that a device can't. The message has the file, the line, the construct
 * and what to write instead. It is thrown by a stream's last call, before any work.
 */
public final class CLLambdaException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  CLLambdaException(String message) {
    super(message);
  }
}
