package dev.clu;

import dev.clu.internal.PrimitiveArrays;
import java.lang.invoke.MethodType;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import org.jspecify.annotations.Nullable;

/**
 * Which Java types a bound method may declare for each kind of parameter. This is stricter than
 * {@link ArgumentRule}, since an {@code int} that is declared for a {@code float} is likelier a
 * slip in the order than a wish to convert.
 */
final class DeclaredTypes {
  private DeclaredTypes() {}

  /** Returns what to declare instead, or null if {@code declared} suits {@code parameter}. */
  static @Nullable String objection(CLParameter parameter, Parameter declared) {
    Class<?> type = MethodType.methodType(declared.getType()).unwrap().returnType();
    ArgumentRule rule = ArgumentRule.of(parameter);
    Class<?> element = rule == ArgumentRule.POINTER ? elementOf(declared) : null;
    Class<?> value = rule == ArgumentRule.STRUCT ? type : element;
    if (value != null && value.isRecord() && parameter.elements == null) {
      try {
        StructLayout record = StructLayout.of(value);
        return parameter.takes(record) ? null : new StructComparison(parameter, record).explain();
      } catch (IllegalArgumentException notAStruct) {
        return notAStruct.getMessage();
      }
    }
    boolean suits =
        switch (rule) {
          case INTEGER -> suitsInteger(parameter, type);
          case FLOAT, HALF -> type == float.class;
          case DOUBLE -> type == double.class || type == float.class;
          case VECTOR ->
              parameter.elements != null && CLType.standsFor(type, parameter.elements.arrayClass);
          case STRUCT -> type.isArray() && PrimitiveArrays.widthOf(type.getComponentType()) > 0;
          case POINTER -> type == CLBuffer.class && suitsPointer(parameter, element);
          case LOCAL -> type == CLLocal.class;
          case IMAGE -> type == CLImage.class;
          case SAMPLER -> type == CLSampler.class;
          case ANY_VALUE, ANYTHING -> true;
          case NOTHING -> false;
        };
    if (suits) {
      return null;
    }
    return rule == ArgumentRule.NOTHING
        ? "CLU can't pass a value of this type"
        : "declare " + usual(parameter, "a record");
  }

  /** Returns the usual Java type for {@code parameter}, where a struct is called {@code record}. */
  static String usual(CLParameter parameter, String record) {
    String number =
        parameter.elements == null
            ? "?"
            : parameter.elements.arrayClass.getComponentType().getName();
    return switch (ArgumentRule.of(parameter)) {
      case INTEGER, FLOAT, DOUBLE -> number;
      case HALF -> "float";
      case VECTOR -> number + "[]";
      case STRUCT -> record;
      case POINTER -> "CLBuffer<" + (parameter.elements == null ? "?" : number + "[]") + ">";
      case LOCAL -> "CLLocal";
      case IMAGE -> "CLImage";
      case SAMPLER -> "CLSampler";
      case ANY_VALUE, ANYTHING, NOTHING -> "Object";
    };
  }

  /** Java holds the larger values of an unsigned type in a wider one, which the launch checks. */
  private static boolean suitsInteger(CLParameter parameter, Class<?> type) {
    if (type == boolean.class) {
      return true;
    } else if (type == float.class || type == double.class) {
      return false;
    }
    int width = PrimitiveArrays.widthOf(type);
    return width > 0 && (width <= parameter.size || parameter.base.min == 0);
  }

  private static boolean suitsPointer(CLParameter parameter, @Nullable Class<?> element) {
    return element == null
        || element == byte.class
        || parameter.elements == null
        || element == parameter.elements.arrayClass.getComponentType()
        || (element == char.class && parameter.elements.equals(CLType.SHORT))
        || (element == int.class && parameter.pointsToPixels());
  }

  /**
   * Returns the {@code float} of {@code CLBuffer<float[]>}; null if the declaration leaves it open.
   */
  private static @Nullable Class<?> elementOf(Parameter declared) {
    Type type = declared.getParameterizedType();
    return type instanceof ParameterizedType buffer
            && buffer.getRawType() == CLBuffer.class
            && buffer.getActualTypeArguments()[0] instanceof Class<?> array
        ? array.isArray() ? array.getComponentType() : void.class
        : null;
  }
}
