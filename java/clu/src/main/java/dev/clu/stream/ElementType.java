package dev.clu.stream;

import dev.clu.CLType;

/**
 * The type of a stream's elements, or of what a lambda returns.
 *
 * @param javaClass a box or a record
 * @param name its name in C
 * @param size its bytes on the device
 */
record ElementType(Class<?> javaClass, String name, int size) {
  /** Returns the type of a buffer of such elements. */
  CLType<?> bufferType() {
    Primitive primitive = Primitive.of(javaClass);
    if (primitive == null) {
      return CLType.of(javaClass.asSubclass(Record.class));
    } else if (primitive.type == null) {
      throw new IllegalArgumentException(
          "a list can't hold a " + this + "; map the stream to numbers or to records first");
    }
    return primitive.type;
  }

  /** Returns its primitive, or refuses a record, for which {@code advice} says what to do. */
  Primitive primitive(String advice) {
    Primitive primitive = Primitive.of(javaClass);
    if (primitive == null) {
      throw new IllegalArgumentException(this + " is a record; " + advice);
    }
    return primitive;
  }

  /** Returns the name of the unsigned integer of its size, for a primitive. */
  String unsignedName() {
    return switch (size) {
      case 1 -> "uchar";
      case 2 -> "ushort";
      case 4 -> "uint";
      default -> "ulong";
    };
  }

  @Override
  public String toString() {
    return javaClass.getSimpleName();
  }
}
