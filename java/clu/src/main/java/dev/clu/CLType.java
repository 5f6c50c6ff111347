package dev.clu;

import dev.clu.internal.BaseType;
import dev.clu.internal.HostSpan;
import dev.clu.internal.PrimitiveArrays;
import dev.clu.internal.RecordCopier;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The type of a buffer's elements. Each integer type stands for its unsigned twin too.
 *
 * <p>Immutable.
 *
 * @param <A> the Java array that holds such elements
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLType<A> {
  /** {@code char} and {@code uchar}. A byte buffer suits a pointer of any type. */
  public static final CLType<byte[]> BYTE = new CLType<>("BYTE", byte[].class, 1);

  /** {@code short} and {@code ushort}. */
  public static final CLType<short[]> SHORT = new CLType<>("SHORT", short[].class, 2);

  /**
   * {@code ushort} and {@code short}, held in Java's chars. OpenCL's {@code char} is a {@link
   * #BYTE}.
   */
  public static final CLType<char[]> CHAR = new CLType<>("CHAR", char[].class, 2);

  /** {@code int} and {@code uint}; also {@code char4} and {@code uchar4} pixels. */
  public static final CLType<int[]> INT = new CLType<>("INT", int[].class, 4);

  /** {@code long} and {@code ulong}. */
  public static final CLType<long[]> LONG = new CLType<>("LONG", long[].class, 8);

  /** {@code half}, whose bits are held in shorts. */
  public static final CLType<short[]> HALF = new CLType<>("HALF", short[].class, 2);

  /** {@code float}. */
  public static final CLType<float[]> FLOAT = new CLType<>("FLOAT", float[].class, 4);

  /** {@code double}. */
  public static final CLType<double[]> DOUBLE = new CLType<>("DOUBLE", double[].class, 8);

  final Class<A> arrayClass;

  /** Null for numbers. */
  final @Nullable StructLayout struct;

  private final String name;
  private final int size;

  private CLType(String name, Class<A> arrayClass, int size) {
    this.name = name;
    this.arrayClass = arrayClass;
    this.size = size;
    struct =
        arrayClass.getComponentType().isRecord()
            ? StructLayout.of(arrayClass.getComponentType())
            : null;
  }

  /**
   * Returns the type of a C struct with {@code record}'s components as its fields, in OpenCL's
   * layout. They may be primitive numbers, records, and arrays marked {@link CLVector} or {@link
   * CLArray}. Such a record may also be passed by value.
   *
   * @throws IllegalArgumentException if a component has no form in OpenCL C
   */
  @SuppressWarnings("unchecked") // The array class of R is R[].
  public static <R extends Record> CLType<R[]> of(Class<R> record) {
    return new CLType<>(
        record.getSimpleName(), (Class<R[]>) record.arrayType(), StructLayout.of(record).size());
  }

  /** Returns the bytes of {@code array} as the device would hold them. */
  byte[] encode(A array) {
    int length = lengthOf(array);
    ByteBuffer bytes =
        ByteBuffer.allocate(Math.multiplyExact(length, size)).order(ByteOrder.nativeOrder());
    if (struct == null) {
      PrimitiveArrays.put(bytes, array);
    } else {
      for (int i = 0; i < length; i++) {
        struct.write(bytes, i * size, Array.get(array, i));
      }
    }
    return bytes.array();
  }

  /** Returns the type that holds numbers of {@code base}; null if it isn't a number. */
  static @Nullable CLType<?> holding(BaseType base) {
    return switch (base) {
      case CHAR, UCHAR -> BYTE;
      case SHORT, USHORT -> SHORT;
      case INT, UINT -> INT;
      case LONG, ULONG -> LONG;
      case HALF -> HALF;
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      default -> null;
    };
  }

  /** Returns whether {@code given} is the array class {@code wanted}, or holds the same bits. */
  static boolean standsFor(Class<?> given, Class<?> wanted) {
    return given == wanted || (given == char[].class && wanted == short[].class);
  }

  /** Returns the type that {@link #holding} gives for its numbers. */
  CLType<?> asKernelsSeeIt() {
    return arrayClass == char[].class ? SHORT : this;
  }

  /** Returns the class of the Java arrays that hold such elements. */
  public Class<A> getArrayClass() {
    return arrayClass;
  }

  /** Returns the bytes in one element on the device. */
  public int getSize() {
    return size;
  }

  /**
   * Returns the OpenCL C {@code typedef} of a record's struct, after those of the records in it. It
   * has the record's simple name, and may appear in a program more than once. A name that OpenCL C
   * reserves, such as {@code local}, gets an underscore after it. For numbers the text is empty.
   */
  public String toSource() {
    return struct == null ? "" : TypedefSource.of(struct);
  }

  long bytesIn(long count) {
    if (count < 0 || count > Long.MAX_VALUE / size) {
      throw new IllegalArgumentException(
          "a count of %s must be from 0 to %s, but is %s"
              .formatted(this, Long.MAX_VALUE / size, count));
    }
    return count * size;
  }

  long countIn(long bytes) {
    if (bytes % size != 0) {
      throw new IllegalArgumentException(
          "%s bytes are not a whole number of %s elements of %s bytes"
              .formatted(bytes, this, size));
    }
    return bytes / size;
  }

  A newArray(int length) {
    return arrayClass.cast(Array.newInstance(arrayClass.getComponentType(), length));
  }

  /** Returns the length of {@code array}, after checking what an unchecked cast could hide. */
  int lengthOf(A array) {
    if (array.getClass() != arrayClass) {
      throw new IllegalArgumentException(
          "a buffer of %s takes a %s, not a %s"
              .formatted(this, arrayClass.getSimpleName(), array.getClass().getSimpleName()));
    }
    return Array.getLength(array);
  }

  /** Returns {@code count} elements of {@code array}, after checking its type and its length. */
  HostSpan spanOf(A array, int from, int count) {
    int length = lengthOf(Objects.requireNonNull(array, "array"));
    if (struct == null) {
      return HostSpan.ofArray(array, from, count);
    }
    HostSpan.checkRange(from, count, length, "an array");
    RecordCopier copier = new RecordCopier(struct.arrays, size, (Object[]) array, from, count);
    return HostSpan.ofCopier(copier, bytesIn(count));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CLType<?> type
        && arrayClass == type.arrayClass
        && name.equals(type.name);
  }

  @Override
  public int hashCode() {
    return arrayClass.hashCode();
  }

  @Override
  public String toString() {
    return name;
  }
}
