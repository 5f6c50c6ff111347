package dev.clu.stream;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * What the native translator answers. {@code rust/lambda/src/request.rs} has the details.
 *
 * @param results the type that each entry returns
 * @param origins where each entry's lambda is, or nothing if it is the JDK's
 */
@SuppressWarnings("ArrayRecordComponent") // It only crosses JNI, and is never compared.
record Translation(
    String source,
    Type[] results,
    String[] origins,
    Type[] types,
    Fault[] faults,
    Place[] places,
    boolean hasLoops,
    boolean writesLists,
    int privateBytes) {

  /** A box or a record, with its name and its size in C. */
  record Type(String descriptor, String name, int size) {}

  record Fault(String className, String message) {}

  /** A line of Java. The file is empty, and the line negative, if the class doesn't tell them. */
  record Place(String className, String method, String file, int line, String text) {}

  boolean canFail() {
    return faults.length > 0;
  }

  /** Returns what Java would have thrown, with the lambda's line on top of the stack trace. */
  RuntimeException exceptionOf(Status status) {
    Fault fault = faults[status.fault() - 1];
    String message =
        fault
            .message
            .replace("{index}", Long.toString(status.index()))
            .replace("{length}", Long.toString(status.length()));
    if (status.place() == 0) {
      return create(fault.className, message);
    }
    Place place = places[status.place() - 1];
    RuntimeException exception = create(fault.className, message + ", at " + place.text);
    String file = place.file.isEmpty() ? null : place.file;
    StackTraceElement top = new StackTraceElement(place.className, place.method, file, place.line);
    exception.setStackTrace(
        Stream.concat(Stream.of(top), Arrays.stream(exception.getStackTrace()))
            .toArray(StackTraceElement[]::new));
    return exception;
  }

  private static RuntimeException create(String className, String message) {
    return switch (className) {
      case "java/lang/ArithmeticException" -> new ArithmeticException(message);
      case "java/lang/ArrayIndexOutOfBoundsException" ->
          new ArrayIndexOutOfBoundsException(message);
      case "java/lang/IndexOutOfBoundsException" -> new IndexOutOfBoundsException(message);
      default -> new IllegalArgumentException(message);
    };
  }
}
