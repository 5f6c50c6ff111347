package dev.clu;

import dev.clu.internal.BaseType;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** Says why {@link ArgumentRule} refused a value, and what to write instead. */
@SuppressWarnings("ReferenceEquality") // The types of numbers are constants.
final class ArgumentAdvice {
  private ArgumentAdvice() {}

  /** Returns text such as {@code is float, but got Double 0.1; write 0.1f}. */
  static String explain(CLParameter parameter, @Nullable Object value) {
    String type = parameter.getTypeName().isEmpty() ? "of unknown type" : parameter.getTypeName();
    return "is " + type + ", but got " + describe(value) + "; " + advise(parameter, value);
  }

  private static String describe(@Nullable Object value) {
    if (value instanceof CLLocal local && local.type != CLType.BYTE) {
      return "CLLocal of " + local.bytes / local.type.getSize() + " " + local.type;
    } else if (value == null
        || value instanceof CLBuffer
        || value instanceof CLLocal
        || value instanceof CLImage) {
      return String.valueOf(value);
    }
    Class<?> type = value.getClass();
    if (type.isArray()) {
      return type.getComponentType().getSimpleName() + "[" + Array.getLength(value) + "]";
    }
    boolean isShort =
        value instanceof Number || value instanceof Character || value instanceof Boolean;
    return isShort ? type.getSimpleName() + " " + value : "a " + type.getName();
  }

  private static String advise(CLParameter parameter, @Nullable Object value) {
    StructLayout record = recordIn(parameter, value);
    if (record != null && !parameter.takes(record)) {
      return new StructComparison(parameter, record).explain();
    }
    return switch (ArgumentRule.of(parameter)) {
      case INTEGER -> adviseInteger(parameter.base, value);
      case FLOAT, HALF ->
          value instanceof Double number && Double.isFinite(number)
              ? "write " + number + "f"
              : "pass a float";
      case DOUBLE -> "pass a double";
      case VECTOR -> "pass an array of " + parameter.lanes + " " + elementName(parameter) + "s";
      case STRUCT ->
          "pass a record or an array of numbers that is " + parameter.size + " bytes long";
      case IMAGE -> "pass a CLImage of that kind";
      case SAMPLER -> "pass a CLSampler";
      case POINTER -> advisePointer(parameter, value);
      case LOCAL ->
          value instanceof CLLocal
              ? "pass CLLocal.of(CLType." + parameter.elements + ", count)"
              : "it is local memory, so pass CLLocal.of(type, count) or CLLocal.bytes(size)";
      case ANY_VALUE -> "pass a number or a short array of numbers";
      case ANYTHING -> "pass a number, a short array of numbers, a CLBuffer or a CLLocal";
      case NOTHING -> "CLU can't pass a value of this type";
    };
  }

  /** Returns the record that {@code value} holds, if it is of the kind that the parameter takes. */
  private static @Nullable StructLayout recordIn(CLParameter parameter, @Nullable Object value) {
    return switch (ArgumentRule.of(parameter)) {
      case STRUCT -> value instanceof Record ? StructLayout.of(value.getClass()) : null;
      case POINTER -> value instanceof CLBuffer<?> buffer ? buffer.getType().struct : null;
      case LOCAL -> value instanceof CLLocal local ? local.type.struct : null;
      default -> null;
    };
  }

  private static String adviseInteger(BaseType type, @Nullable Object value) {
    if (value instanceof Character || (value != null && ArgumentRule.integerWidth(value) > 0)) {
      String max = type == BaseType.ULONG ? Long.toUnsignedString(-1) : Long.toString(type.max);
      return "it must be from " + type.min + " to " + max;
    }
    return value instanceof Number ? "round it to an integer" : "pass an integer";
  }

  private static String advisePointer(CLParameter parameter, @Nullable Object value) {
    String wanted =
        parameter.elements == null ? "a CLBuffer" : "a CLBuffer of " + parameter.elements;
    if (value instanceof CLBuffer<?> buffer
        && buffer.getType().asKernelsSeeIt() == parameter.elements) {
      return "its length must be a multiple of "
          + parameter.size / parameter.base.size
          + (parameter.lanes == 3 ? ", since a vector of three takes the room of four" : "");
    } else if (value != null && value.getClass().isArray()) {
      return "pass " + wanted + ", which clu.createMem(array) makes";
    }
    return "pass " + wanted;
  }

  private static String elementName(CLParameter parameter) {
    return parameter.elements == null
        ? "number"
        : parameter.elements.arrayClass.getComponentType().getName();
  }
}
