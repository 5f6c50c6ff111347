package dev.clu;

import dev.clu.internal.BaseType;
import org.jspecify.annotations.Nullable;

/** One parameter of a kernel, as the driver describes it. Immutable. */
public final class CLParameter {
  /** Where a parameter lives. */
  public enum AddressSpace {
    /** It is passed by value. */
    PRIVATE,
    /** A {@code global} pointer, or an image. */
    GLOBAL,
    /** A {@code constant} pointer. */
    CONSTANT,
    /** A {@code local} pointer. */
    LOCAL,
    /** The program keeps no signatures, as with some binaries and SPIR-V. */
    UNKNOWN
  }

  /** What it holds or points to, with typedefs resolved. */
  final BaseType base;

  /** The buffer or array type that holds {@link #base}; null if that isn't a number. */
  final @Nullable CLType<?> elements;

  final int lanes;

  /** The {@code sizeof} of what it holds or points to; 0 if that is unknown. */
  final int size;

  private final String name;
  private final String typeName;
  private final String declaration;
  private final AddressSpace space;

  /** Called by the native library. */
  CLParameter(
      String name,
      String typeName,
      String declaration,
      AddressSpace space,
      BaseType base,
      int lanes,
      int size) {
    this.name = name;
    this.typeName = typeName;
    this.declaration = declaration;
    this.space = space;
    this.base = base;
    this.elements = CLType.holding(this.base);
    this.lanes = lanes;
    this.size = size;
  }

  /** Returns its name; empty if the program keeps no signatures. */
  public String getName() {
    return name;
  }

  /** Returns its type as written, such as {@code float4*}; empty if there is no signature. */
  public String getTypeName() {
    return typeName;
  }

  /** Returns where it lives. */
  public AddressSpace getAddressSpace() {
    return space;
  }

  /** Returns its declaration, such as {@code global const float* x}. */
  @Override
  public String toString() {
    return declaration;
  }
}
