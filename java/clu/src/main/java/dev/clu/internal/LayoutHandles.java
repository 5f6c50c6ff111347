package dev.clu.internal;

import static java.lang.invoke.MethodHandles.collectArguments;
import static java.lang.invoke.MethodHandles.constant;
import static java.lang.invoke.MethodHandles.countedLoop;
import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.filterArguments;
import static java.lang.invoke.MethodHandles.filterReturnValue;
import static java.lang.invoke.MethodHandles.foldArguments;
import static java.lang.invoke.MethodHandles.identity;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodHandles.permuteArguments;
import static java.lang.invoke.MethodType.methodType;

import dev.clu.internal.Layout.Field;
import dev.clu.internal.Layout.Sequence;
import dev.clu.internal.Layout.Struct;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * Composes method handles that do what a {@link Layout} does, with no boxing and no reflection.
 *
 * <p>A <i>reader</i> has the type {@code (ByteBuffer bytes, int at) T}, and a <i>writer</i> the
 * type {@code (ByteBuffer bytes, int at, T value) void}. A record's handles are made of its
 * fields'. The JVM compiles a handle that is called often as one piece of code, in which every
 * offset is a constant.
 */
final class LayoutHandles {
  /** A handle takes fewer arguments than a constructor can, and a reader adds two of its own. */
  private static final int MAX_ARGUMENT_SLOTS = 250;

  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

  private LayoutHandles() {}

  /** Returns the reader of a {@code type} that lies in memory as {@code layout} says. */
  static MethodHandle reader(Layout layout, Class<?> type) throws ReflectiveOperationException {
    MethodType readerType = methodType(type, ByteBuffer.class, int.class);
    if (layout instanceof Layout.Scalar) {
      return LOOKUP.findStatic(Numbers.class, "get" + capitalized(type), readerType);
    } else if (layout instanceof Struct struct && fitsInAHandle(struct)) {
      return structReader(struct);
    } else if (layout instanceof Sequence sequence && !sequence.isCopiedInBulk()) {
      return sequenceReader(sequence, type);
    }
    return LOOKUP
        .findVirtual(Layout.class, "read", readerType.changeReturnType(Object.class))
        .bindTo(layout)
        .asType(readerType);
  }

  /** Returns the writer of a {@code type} that lies in memory as {@code layout} says. */
  static MethodHandle writer(Layout layout, Class<?> type) throws ReflectiveOperationException {
    MethodType writerType = methodType(void.class, ByteBuffer.class, int.class, type);
    if (layout instanceof Layout.Scalar) {
      return LOOKUP.findStatic(Numbers.class, "put", writerType);
    } else if (layout instanceof Struct struct) {
      return filterArguments(fieldsWriter(struct.fields()), 2, nullCheck(type, Struct.IF_NULL));
    } else if (layout instanceof Sequence sequence && !sequence.isCopiedInBulk()) {
      return sequenceWriter(sequence, type);
    }
    return LOOKUP
        .findVirtual(Layout.class, "write", writerType.changeParameterType(2, Object.class))
        .bindTo(layout)
        .asType(writerType);
  }

  private static boolean fitsInAHandle(Struct struct) {
    int slots = 0;
    for (Class<?> type : struct.constructor().getParameterTypes()) {
      slots += type == long.class || type == double.class ? 2 : 1;
    }
    return slots <= MAX_ARGUMENT_SLOTS;
  }

  /** Replaces the constructor's parameters with the readers of the fields, from last to first. */
  private static MethodHandle structReader(Struct struct) throws ReflectiveOperationException {
    List<Field> fields = struct.fields();
    MethodHandle constructor = LOOKUP.unreflectConstructor(struct.constructor()).asFixedArity();
    MethodHandle reader = dropArguments(constructor, fields.size(), ByteBuffer.class, int.class);
    for (int i = fields.size() - 1; i >= 0; i--) {
      Field field = fields.get(i);
      reader = foldArguments(reader, i, shifted(reader(field.layout(), field.type()), field));
    }
    return reader;
  }

  /** Joins the fields' writers by halves, because the JVM inlines only to a certain depth. */
  private static MethodHandle fieldsWriter(List<Field> fields) throws ReflectiveOperationException {
    if (fields.size() > 1) {
      int half = fields.size() / 2;
      return foldArguments(
          fieldsWriter(fields.subList(half, fields.size())), fieldsWriter(fields.subList(0, half)));
    }
    Field field = fields.get(0);
    MethodHandle value = LOOKUP.unreflect(field.accessor());
    if (!field.type().isPrimitive()) {
      value = filterReturnValue(value, nullCheck(field.type(), field.name()));
    }
    return filterArguments(shifted(writer(field.layout(), field.type()), field), 2, value);
  }

  private static MethodHandle sequenceReader(Sequence sequence, Class<?> arrayType)
      throws ReflectiveOperationException {
    MethodHandle element = indexed(reader(sequence.element(), sequence.type()), sequence);
    // (array, index, bytes, at, index) void
    MethodHandle store = collectArguments(MethodHandles.arrayElementSetter(arrayType), 2, element);
    MethodType bodyType = methodType(void.class, arrayType, int.class, ByteBuffer.class, int.class);
    MethodHandle body =
        foldArguments(
            dropArguments(identity(arrayType), 1, int.class, ByteBuffer.class, int.class),
            permuteArguments(store, bodyType, 0, 1, 2, 3, 1));
    MethodHandle create =
        insertArguments(MethodHandles.arrayConstructor(arrayType), 0, sequence.length());
    return countedLoop(constant(int.class, sequence.length()), create, body);
  }

  private static MethodHandle sequenceWriter(Sequence sequence, Class<?> arrayType)
      throws ReflectiveOperationException {
    MethodHandle element = indexed(writer(sequence.element(), sequence.type()), sequence);
    // (bytes, at, index, array, index) void
    MethodHandle store = collectArguments(element, 3, MethodHandles.arrayElementGetter(arrayType));
    MethodType bodyType = methodType(void.class, int.class, ByteBuffer.class, int.class, arrayType);
    MethodHandle body = permuteArguments(store, bodyType, 1, 2, 0, 3, 0);
    MethodHandle lengthCheck =
        LOOKUP
            .findVirtual(Sequence.class, "checkLength", methodType(void.class, int.class))
            .bindTo(sequence);
    return foldArguments(
        countedLoop(constant(int.class, sequence.length()), null, body),
        2,
        filterReturnValue(MethodHandles.arrayLength(arrayType), lengthCheck));
  }

  /** Makes a field's reader or writer take the place of the struct instead of the field's own. */
  private static MethodHandle shifted(MethodHandle access, Field field)
      throws ReflectiveOperationException {
    return filterArguments(access, 1, insertArguments(sum(), 1, field.offset()));
  }

  /** Makes an element's reader or writer take the place of the sequence, and then an index. */
  private static MethodHandle indexed(MethodHandle access, Sequence sequence)
      throws ReflectiveOperationException {
    MethodHandle offset =
        LOOKUP
            .findVirtual(Sequence.class, "offsetOf", methodType(int.class, int.class))
            .bindTo(sequence);
    return collectArguments(access, 1, filterArguments(sum(), 1, offset));
  }

  private static MethodHandle sum() throws ReflectiveOperationException {
    return LOOKUP.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
  }

  private static MethodHandle nullCheck(Class<?> type, String message)
      throws ReflectiveOperationException {
    MethodHandle check =
        LOOKUP.findStatic(
            Objects.class, "requireNonNull", methodType(Object.class, Object.class, String.class));
    return insertArguments(check, 1, message).asType(methodType(type, type));
  }

  private static String capitalized(Class<?> type) {
    return Character.toUpperCase(type.getName().charAt(0)) + type.getName().substring(1);
  }

  /**
   * The readers and writers of numbers. Handles of {@code ByteBuffer}'s own methods would stay
   * virtual calls, since the JVM learns a receiver's class only at a call in ordinary code.
   */
  static final class Numbers {
    private Numbers() {}

    static byte getByte(ByteBuffer bytes, int at) {
      return bytes.get(at);
    }

    static short getShort(ByteBuffer bytes, int at) {
      return bytes.getShort(at);
    }

    static int getInt(ByteBuffer bytes, int at) {
      return bytes.getInt(at);
    }

    static long getLong(ByteBuffer bytes, int at) {
      return bytes.getLong(at);
    }

    static float getFloat(ByteBuffer bytes, int at) {
      return bytes.getFloat(at);
    }

    static double getDouble(ByteBuffer bytes, int at) {
      return bytes.getDouble(at);
    }

    static void put(ByteBuffer bytes, int at, byte value) {
      bytes.put(at, value);
    }

    static void put(ByteBuffer bytes, int at, short value) {
      bytes.putShort(at, value);
    }

    static void put(ByteBuffer bytes, int at, int value) {
      bytes.putInt(at, value);
    }

    static void put(ByteBuffer bytes, int at, long value) {
      bytes.putLong(at, value);
    }

    static void put(ByteBuffer bytes, int at, float value) {
      bytes.putFloat(at, value);
    }

    static void put(ByteBuffer bytes, int at, double value) {
      bytes.putDouble(at, value);
    }
  }
}
