package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.CLU;
import dev.clu.CLVector;
import dev.clu.stream.Shape.Kind;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes values from the host apart into their {@link Shape}s and a kernel's arguments, in the order
 * of the translator's {@code JOB_PARAMETERS}.
 */
final class Captures {
  /** How deep lambdas and records may nest, as in the translator. */
  private static final int MAX_DEPTH = 32;

  /** Lambdas that each capture the one before twice would otherwise take for ever. */
  private static final int MAX_VALUES = 8192;

  /** Boxes, buffers, and the Java arrays that have yet to be copied to buffers. */
  final List<Object> arguments = new ArrayList<>();

  /** The buffers of the lists that lambdas can reach, and so may read at any index. */
  final List<CLBuffer<?>> reachable = new ArrayList<>();

  private final CLU clu;
  private int values;

  Captures(CLU clu) {
    this.clu = clu;
  }

  /** Adds the arguments for {@code value}, and returns its shape. */
  Shape add(@Nullable Object value) {
    return add(value, 0);
  }

  /** Adds the arguments for the value of a static field that a lambda reads. */
  void addStatic(@Nullable Object value) {
    add(value, 1);
  }

  private Shape add(@Nullable Object value, int depth) {
    count(depth);
    if (value == null) {
      return Shape.NULL;
    }
    Class<?> type = value.getClass();
    if (value instanceof CLList<?> list) {
      arguments.add(list.bufferIn(clu));
      arguments.add(list.size());
      if (depth > 0) {
        reachable.add(list.bufferIn(clu));
      }
      return new Shape(Kind.LIST, list.elementClass, List.of());
    } else if (value instanceof Stored stored) {
      arguments.add(stored.buffer());
      arguments.add(stored.length());
      return new Shape(Kind.LIST, stored.elementClass(), List.of());
    } else if (value instanceof Serializable && LambdaClass.isLambda(type)) {
      List<Shape> captures = new ArrayList<>();
      for (Object captured : LambdaClass.of(value).captures(value)) {
        captures.add(add(captured, depth + 1));
      }
      return new Shape(Kind.LAMBDA, type, captures);
    } else if (value instanceof Record || Primitive.of(type) != null) {
      addValue(value, depth);
      return new Shape(Kind.VALUE, type, List.of());
    }
    Class<?> element = type.getComponentType();
    if (element != null && (element.isPrimitive() || element.isRecord())) {
      addArray(value);
      return new Shape(Kind.ARRAY, element, List.of());
    }
    return new Shape(Kind.FOREIGN, type, List.of());
  }

  private void addArray(Object array) {
    arguments.add(array);
    arguments.add((long) Array.getLength(array));
  }

  /** Adds a box, or a record's numbers. The translator refuses any other component by its type. */
  private void addValue(Object value, int depth) {
    count(depth);
    if (!(value instanceof Record)) {
      arguments.add(value);
      return;
    }
    for (Field field : Fields.ofRecord(value.getClass())) {
      Object component = requireNonNull(Fields.value(field, value), () -> name(field) + " is null");
      int length = field.getType().isArray() ? declaredLength(field) : 0;
      if (!field.getType().isArray()) {
        addValue(component, depth + 1);
      } else if (length == 0) {
        addArray(component);
      } else if (Array.getLength(component) != length) {
        throw new IllegalArgumentException(
            name(field) + " must have " + length + " elements, not " + Array.getLength(component));
      }
      for (int i = 0; i < length; i++) {
        addValue(requireNonNull(Array.get(component, i), () -> name(field) + " has a null"), depth);
      }
    }
  }

  /** Returns the length that an array's annotations give it; 0 if it has none. */
  private static int declaredLength(Field field) {
    CLVector vector = field.getAnnotation(CLVector.class);
    CLArray array = field.getAnnotation(CLArray.class);
    if (vector == null && array == null) {
      return 0;
    }
    return (vector == null ? 1 : vector.value()) * (array == null ? 1 : array.value());
  }

  private static String name(Field field) {
    return "the captured " + field.getDeclaringClass().getSimpleName() + "." + field.getName();
  }

  private void count(int depth) {
    if (depth > MAX_DEPTH) {
      throw new CLLambdaException(
          "captured lambdas or records nest more than " + MAX_DEPTH + " deep; flatten them");
    } else if (++values > MAX_VALUES) {
      throw new CLLambdaException(
          "the lambdas capture more than " + MAX_VALUES + " values; put the numbers in an array");
    }
  }
}
