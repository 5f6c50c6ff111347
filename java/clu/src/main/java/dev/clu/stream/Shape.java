package dev.clu.stream;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/**
 * All that a kernel's code depends on in a value from the host. Values of equal shapes run the same
 * kernel.
 *
 * @param type the value's class; for an array or a list, that of its elements
 * @param captures the shapes of what a lambda captured
 */
record Shape(Kind kind, Class<?> type, List<Shape> captures) {
  enum Kind {
    /** A box or a record. */
    VALUE,
    ARRAY,
    LIST,
    LAMBDA,
    /** An object that has no form on a device. It is refused only if the code uses it. */
    FOREIGN
  }

  static final Shape NULL = new Shape(Kind.FOREIGN, void.class, List.of());

  /** Calls {@code action} with its class, and with those of all that it captured. */
  void forEachClass(Consumer<Class<?>> action) {
    action.accept(type);
    captures.forEach(capture -> capture.forEachClass(action));
  }

  Request.Argument toArgument() {
    Request.Argument[] inner =
        captures.stream().map(Shape::toArgument).toArray(Request.Argument[]::new);
    return switch (kind) {
      case LAMBDA -> new Request.Argument(kind, "", "", LambdaClass.known(type).code, inner);
      case FOREIGN -> new Request.Argument(kind, describe(), advise(), null, inner);
      default -> new Request.Argument(kind, type.descriptorString(), "", null, inner);
    };
  }

  private String describe() {
    if (equals(NULL)) {
      return "null";
    } else if (LambdaClass.isLambda(type)) {
      return "a lambda that isn't serialisable";
    }
    return "an object of " + (type.isAnonymousClass() ? type.getName() : type.getSimpleName());
  }

  private String advise() {
    if (LambdaClass.isLambda(type)) {
      return "declare it as a CLFunction, or as another interface that extends Serializable";
    } else if (isFunctionOfAClass()) {
      return "write it as a lambda; in Kotlin, name its interface, as in CLFunction { it * 2 }";
    } else if (CharSequence.class.isAssignableFrom(type)) {
      return "work with numbers, and make the text on the host";
    } else if (type.isArray()) {
      return "use one array of primitives or of records, and compute the index";
    } else if (Enum.class.isAssignableFrom(type)) {
      return "capture its ordinal";
    }
    return "use lambdas and static methods, and copy the numbers, records, arrays or lists that"
        + " they need to local variables";
  }

  /** Kotlin compiles a bare lambda to such a class. */
  private boolean isFunctionOfAClass() {
    return Arrays.stream(type.getInterfaces())
        .anyMatch(it -> it.getPackage() == CLFunction.class.getPackage());
  }
}
