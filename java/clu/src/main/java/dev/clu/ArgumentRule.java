package dev.clu;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** What each kind of parameter takes. {@link ArgumentAdvice} explains the refusals. */
@SuppressWarnings("ReferenceEquality") // The types of numbers are constants.
enum ArgumentRule {
  INTEGER,
  FLOAT,
  DOUBLE,
  HALF,
  VECTOR,
  STRUCT,
  POINTER,
  LOCAL,
  IMAGE,
  SAMPLER,
  /** A value of a type that no compiler could be asked about. */
  ANY_VALUE,
  /** A parameter with no signature. */
  ANYTHING,
  NOTHING;

  static ArgumentRule of(CLParameter parameter) {
    if (parameter.base == BaseType.IMAGE || parameter.base == BaseType.SAMPLER) {
      return parameter.base == BaseType.IMAGE ? IMAGE : SAMPLER;
    } else if (parameter.base == BaseType.UNSUPPORTED) {
      return NOTHING;
    }
    return switch (parameter.getAddressSpace()) {
      case UNKNOWN -> ANYTHING;
      case LOCAL -> LOCAL;
      case GLOBAL, CONSTANT -> POINTER;
      case PRIVATE -> parameter.lanes > 1 ? VECTOR : ofScalar(parameter.base);
    };
  }

  /** Returns the class or the buffer type whose every value {@code parameter} takes as it is. */
  static @Nullable Object commonType(CLParameter parameter) {
    return switch (of(parameter)) {
      case POINTER -> parameter.lanes == 1 ? parameter.elements : null;
      case INTEGER -> parameter.size == Integer.BYTES ? Integer.class : null;
      case FLOAT -> Float.class;
      default -> null;
    };
  }

  private static ArgumentRule ofScalar(BaseType base) {
    return switch (base) {
      case FLOAT -> FLOAT;
      case DOUBLE -> DOUBLE;
      case HALF -> HALF;
      case STRUCT -> STRUCT;
      case UNKNOWN -> ANY_VALUE;

      default -> INTEGER;
    };
  }

  /** Writes {@code value} to {@code slot} and returns true, if {@code parameter} takes it. */
  boolean pack(CLParameter parameter, @Nullable Object value, Slot slot) {
    if (value == null) {
      slot.putNull();
      return this == POINTER || this == ANYTHING;
    }
    return switch (this) {
      case INTEGER -> packInteger(parameter.base, value, slot);
      case FLOAT -> packFloat(value, slot);
      case DOUBLE -> packDouble(value, slot);
      case HALF -> packHalf(value, slot);
      case VECTOR -> isVector(parameter, value) && packArray(value, parameter.size, slot);
      case STRUCT -> packStruct(value, parameter.size, slot);
      case POINTER -> packBuffer(parameter, value, slot);
      case LOCAL -> packLocal(value, slot);
      case IMAGE -> packImage(parameter, value, slot);
      case SAMPLER -> packSampler(value, slot);
      case ANY_VALUE -> packAtJavaWidth(value, slot);
      case ANYTHING ->
          packBuffer(parameter, value, slot)
              || packLocal(value, slot)
              || packImage(parameter, value, slot)
              || packSampler(value, slot)
              || packAtJavaWidth(value, slot);
      case NOTHING -> false;
    };
  }

  /** Returns the bytes in a boxed integer; 0 for anything else. */
  static int integerWidth(Object value) {
    if (value instanceof Integer) {
      return Integer.BYTES;
    } else if (value instanceof Long) {
      return Long.BYTES;
    }
    return value instanceof Short ? Short.BYTES : value instanceof Byte ? Byte.BYTES : 0;
  }

  private static boolean packInteger(BaseType type, Object value, Slot slot) {
    int width = integerWidth(value);
    long number;
    if (width > 0) {
      number = value instanceof Integer common ? common.longValue() : ((Number) value).longValue();
    } else if (value instanceof Character character) {
      number = character.charValue();
      width = Character.BYTES;
    } else if (value instanceof Boolean truth) {
      number = truth ? 1 : 0;
    } else {
      return false;
    }
    slot.putBits(number, type.size);
    return width == type.size || (number >= type.min && number <= type.max);
  }

  private static boolean packFloat(Object value, Slot slot) {
    if (value instanceof Float number) {
      slot.putBits(Float.floatToRawIntBits(number), Float.BYTES);
      return true;
    }
    return integerWidth(value) > 0 && packFloat(((Number) value).floatValue(), slot);
  }

  private static boolean packDouble(Object value, Slot slot) {
    if (value instanceof Double number) {
      slot.putBits(Double.doubleToRawLongBits(number), Double.BYTES);
      return true;
    }
    return isFloatOrInteger(value) && packDouble(((Number) value).doubleValue(), slot);
  }

  private static boolean packHalf(Object value, Slot slot) {
    if (isFloatOrInteger(value)) {
      slot.putBits(CLHalf.fromFloat(((Number) value).floatValue()), Short.BYTES);
      return true;
    }
    return false;
  }

  private static boolean isFloatOrInteger(Object value) {
    return value instanceof Float || integerWidth(value) > 0;
  }

  private static boolean isVector(CLParameter parameter, Object value) {
    return parameter.elements != null
        && value.getClass() == parameter.elements.arrayClass
        && Array.getLength(value) == parameter.lanes;
  }

  private static boolean packArray(Object array, long size, Slot slot) {
    if (size <= 0 || size > slot.room) {
      return false;
    }
    PrimitiveArrays.put(slot.startValue((int) size), array);
    return true;
  }

  private static boolean packStruct(Object value, int size, Slot slot) {
    if (!(value instanceof Record)) {
      return PrimitiveArrays.sizeOf(value) == size && packArray(value, size, slot);
    }
    StructLayout layout = StructLayout.of(value.getClass());
    if (layout.size() != size || size > slot.room) {
      return false;
    }
    layout.write(slot.startValue(size), 0, value);
    return true;
  }

  private static boolean packImage(CLParameter parameter, Object value, Slot slot) {
    if (value instanceof CLImage image && image.getKind().suits(parameter.getTypeName())) {
      slot.putObject(image.handle);
      return true;
    }
    return false;
  }

  private static boolean packSampler(Object value, Slot slot) {
    if (value instanceof CLSampler sampler) {
      slot.putObject(sampler.handle);
      return true;
    }
    return false;
  }

  private static boolean packBuffer(CLParameter parameter, Object value, Slot slot) {
    if (value instanceof CLBuffer<?> buffer && suits(parameter, buffer)) {
      slot.putObject(buffer.handle);
      return true;
    }
    return false;
  }

  private static boolean suits(CLParameter parameter, CLBuffer<?> buffer) {
    CLType<?> type = buffer.getType();
    if (parameter.elements == null || type == CLType.BYTE) {
      return true;
    } else if (type == parameter.elements) {
      // Every number's size is a power of two.
      return ((buffer.getLength() * type.getSize()) & (parameter.size - 1)) == 0;
    }
    return type == CLType.INT && parameter.elements == CLType.BYTE && parameter.lanes == 4;
  }

  private static boolean packLocal(Object value, Slot slot) {
    if (value instanceof CLLocal local) {
      slot.putLocal(local);
      return true;
    }
    return false;
  }

  private static boolean packAtJavaWidth(Object value, Slot slot) {
    if (integerWidth(value) > 0) {
      slot.putBits(((Number) value).longValue(), integerWidth(value));
      return true;
    } else if (value instanceof Character || value instanceof Boolean) {
      return packInteger(value instanceof Boolean ? BaseType.INT : BaseType.USHORT, value, slot);
    } else if (value instanceof Float || value instanceof Double) {
      return packFloat(value, slot) || packDouble(value, slot);
    } else if (value instanceof Record) {
      return packStruct(value, StructLayout.of(value.getClass()).size(), slot);
    }
    long size = PrimitiveArrays.sizeOf(value);
    return size > 0 && packArray(value, Array.getLength(value) == 3 ? size / 3 * 4 : size, slot);
  }
}
