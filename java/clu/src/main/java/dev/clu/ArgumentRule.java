package dev.clu;

import dev.clu.internal.BaseType;
import dev.clu.internal.Checking;
import dev.clu.internal.PackedArguments;
import dev.clu.internal.PrimitiveArrays;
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

  /**
   * The most bytes in a value of unknown type: the least that OpenCL promises for all arguments.
   */
  private static final int MAX_UNTYPED_SIZE = 1024;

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

  /** Adds {@code value} to {@code packed} and returns true, if {@code parameter} takes it. */
  boolean pack(CLParameter parameter, @Nullable Object value, PackedArguments packed) {
    if (value == null) {
      packed.addNull();
      return this == POINTER || this == ANYTHING;
    }
    return switch (this) {
      case INTEGER -> packInteger(parameter.base, value, packed);
      case FLOAT -> packFloat(value, packed);
      case DOUBLE -> packDouble(value, packed);
      case HALF -> packHalf(value, packed);
      case VECTOR -> isVector(parameter, value) && packArray(value, parameter.size, packed);
      case STRUCT -> packStruct(parameter, value, parameter.size, packed);
      case POINTER -> packBuffer(parameter, value, packed);
      case LOCAL -> packLocal(parameter, value, packed);
      case IMAGE -> packImage(parameter, value, packed);
      case SAMPLER -> packSampler(value, packed);
      case ANY_VALUE -> packAtJavaWidth(parameter, value, packed);
      case ANYTHING ->
          packBuffer(parameter, value, packed)
              || packLocal(parameter, value, packed)
              || packImage(parameter, value, packed)
              || packSampler(value, packed)
              || packAtJavaWidth(parameter, value, packed);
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

  private static boolean packInteger(BaseType type, Object value, PackedArguments packed) {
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
    packed.addBits(number, type.size);
    return width == type.size || (number >= type.min && number <= type.max);
  }

  private static boolean packFloat(Object value, PackedArguments packed) {
    if (value instanceof Float number) {
      packed.addBits(Float.floatToRawIntBits(number), Float.BYTES);
      return true;
    }
    return integerWidth(value) > 0 && packFloat(((Number) value).floatValue(), packed);
  }

  private static boolean packDouble(Object value, PackedArguments packed) {
    if (value instanceof Double number) {
      packed.addBits(Double.doubleToRawLongBits(number), Double.BYTES);
      return true;
    }
    return isFloatOrInteger(value) && packDouble(((Number) value).doubleValue(), packed);
  }

  private static boolean packHalf(Object value, PackedArguments packed) {
    if (isFloatOrInteger(value)) {
      packed.addBits(CLHalf.fromFloat(((Number) value).floatValue()), Short.BYTES);
      return true;
    }
    return false;
  }

  private static boolean isFloatOrInteger(Object value) {
    return value instanceof Float || integerWidth(value) > 0;
  }

  private static boolean isVector(CLParameter parameter, Object value) {
    return parameter.elements != null
        && CLType.standsFor(value.getClass(), parameter.elements.arrayClass)
        && Array.getLength(value) == parameter.lanes;
  }

  private static boolean packArray(Object array, long size, PackedArguments packed) {
    PrimitiveArrays.put(packed.addValue((int) size), array);
    return true;
  }

  private static boolean packStruct(
      CLParameter parameter, Object value, int size, PackedArguments packed) {
    if (!(value instanceof Record)) {
      return PrimitiveArrays.sizeOf(value) == size && packArray(value, size, packed);
    }
    StructLayout layout = StructLayout.of(value.getClass());
    if (layout.size() != size || !parameter.takes(layout)) {
      return false;
    }
    layout.write(packed.addValue(size), 0, value);
    return true;
  }

  private static boolean packImage(CLParameter parameter, Object value, PackedArguments packed) {
    if (value instanceof CLImage image && image.getKind().suits(parameter.getTypeName())) {
      packed.addObject(image.handle);
      return true;
    }
    return false;
  }

  private static boolean packSampler(Object value, PackedArguments packed) {
    if (value instanceof CLSampler sampler) {
      packed.addObject(sampler.handle);
      return true;
    }
    return false;
  }

  private static boolean packBuffer(CLParameter parameter, Object value, PackedArguments packed) {
    if (value instanceof CLBuffer<?> buffer && suits(parameter, buffer)) {
      packed.addObject(buffer.handle);
      return true;
    }
    return false;
  }

  private static boolean suits(CLParameter parameter, CLBuffer<?> buffer) {
    CLType<?> type = buffer.getType();
    if (type.asKernelsSeeIt() == parameter.elements && type != CLType.BYTE) {
      // Every number's size is a power of two.
      return ((buffer.getLength() * type.getSize()) & (parameter.size - 1)) == 0;
    }
    return pointsTo(parameter, type);
  }

  private static boolean pointsTo(CLParameter parameter, CLType<?> type) {
    if (parameter.elements == null) {
      return type.struct == null || parameter.takes(type.struct);
    }
    return type.asKernelsSeeIt() == parameter.elements
        || type == CLType.BYTE
        || (type == CLType.INT && parameter.pointsToPixels());
  }

  private static boolean packLocal(CLParameter parameter, Object value, PackedArguments packed) {
    if (value instanceof CLLocal local && (!Checking.isOn() || pointsTo(parameter, local.type))) {
      packed.addLocal(local.bytes, local.isPerWorkItem);
      return true;
    }
    return false;
  }

  private static boolean packAtJavaWidth(
      CLParameter parameter, Object value, PackedArguments packed) {
    if (integerWidth(value) > 0) {
      packed.addBits(((Number) value).longValue(), integerWidth(value));
      return true;
    } else if (value instanceof Character || value instanceof Boolean) {
      return packInteger(value instanceof Boolean ? BaseType.INT : BaseType.USHORT, value, packed);
    } else if (value instanceof Float || value instanceof Double) {
      return packFloat(value, packed) || packDouble(value, packed);
    } else if (value instanceof Record) {
      int size = StructLayout.of(value.getClass()).size();
      return size <= MAX_UNTYPED_SIZE && packStruct(parameter, value, size, packed);
    }
    long size = PrimitiveArrays.sizeOf(value);
    return size > 0
        && size <= MAX_UNTYPED_SIZE
        && packArray(value, Array.getLength(value) == 3 ? size / 3 * 4 : size, packed);
  }
}
