package dev.clu.stream;

import org.jspecify.annotations.Nullable;

/** What the native translator is told. {@code rust/lambda/src/request.rs} has the details. */
@SuppressWarnings("ArrayRecordComponent") // They only cross JNI, and are never compared.
final class Request {
  private Request() {}

  /**
   * A {@link Shape}, with names in place of classes.
   *
   * @param description the descriptor of a value or of its elements; for a foreign object, what it
   *     is
   * @param advice what to use instead of a foreign object
   */
  record Argument(
      Shape.Kind kind,
      String description,
      String advice,
      @Nullable Lambda lambda,
      Argument[] captures) {}

  /** What a lambda implements, and with which method. */
  record Lambda(
      String interfaceName,
      String interfaceMethod,
      int referenceKind,
      String className,
      String method,
      String descriptor) {}

  /** A C function to write, which calls a method of one of the arguments. */
  record Entry(String name, long argument, String method, String descriptor, Input[] inputs) {}

  /** The type with this descriptor, or else the one that an earlier entry returns. */
  record Input(@Nullable String descriptor, int entry) {}

  /** A static field: a constant's bits, or an argument, or why it can't be used. */
  record Static(long bits, @Nullable Argument argument, @Nullable String problem, String advice) {
    static Static constant(long bits) {
      return new Static(bits, null, null, "");
    }

    static Static refused(String problem, String advice) {
      return new Static(0, null, problem, advice);
    }
  }
}
