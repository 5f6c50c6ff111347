package dev.clu.stream;

import dev.clu.CLType;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Java's primitive types. Any may pass along a stream, but a list holds only the numbers. */
@SuppressWarnings("ImmutableEnumChecker") // A CLType is immutable, and so are these functions.
enum Primitive {
  BOOLEAN(boolean.class, Boolean.class, null, bytes -> bytes.get(0) != 0),
  CHAR(char.class, Character.class, null, bytes -> bytes.getChar(0)),
  BYTE(byte.class, Byte.class, CLType.BYTE, bytes -> bytes.get(0)),
  SHORT(short.class, Short.class, CLType.SHORT, bytes -> bytes.getShort(0)),
  INT(int.class, Integer.class, CLType.INT, bytes -> bytes.getInt(0)),
  LONG(long.class, Long.class, CLType.LONG, bytes -> bytes.getLong(0)),
  FLOAT(float.class, Float.class, CLType.FLOAT, bytes -> bytes.getFloat(0)),
  DOUBLE(double.class, Double.class, CLType.DOUBLE, bytes -> bytes.getDouble(0));

  private static final Map<Class<?>, Primitive> BY_CLASS = new HashMap<>();

  static {
    for (Primitive each : values()) {
      BY_CLASS.put(each.plain, each);
      BY_CLASS.put(each.box, each);
    }
  }

  final Class<?> box;

  /** The type of a buffer of them, for the numbers. */
  final @Nullable CLType<?> type;

  private final Class<?> plain;
  private final Function<ByteBuffer, Object> decoder;

  Primitive(
      Class<?> plain,
      Class<?> box,
      @Nullable CLType<?> type,
      Function<ByteBuffer, Object> decoder) {
    this.plain = plain;
    this.box = box;
    this.type = type;
    this.decoder = decoder;
  }

  /** Returns the primitive that a class is, or boxes; null for any other class. */
  static @Nullable Primitive of(Class<?> type) {
    return BY_CLASS.get(type);
  }

  /** Returns the value at the start of {@code bytes}, boxed. */
  Object decode(ByteBuffer bytes) {
    return decoder.apply(bytes);
  }

  boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }
}
