package dev.clu;

import dev.clu.internal.BaseType;
import dev.clu.internal.StructMember;
import java.util.List;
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

  /** Whether it is known to hold or point to a struct or a union. */
  final boolean isStruct;

  /** The members of that, as far as they are known. */
  final List<StructMember> members;

  private final String name;
  private final String typeName;
  private final String declaration;
  private final AddressSpace space;

  /** The record that was last found to fit, which spares each launch the comparison. */
  private volatile @Nullable StructLayout fitting;

  /** Called by the native library. */
  CLParameter(
      String name,
      String typeName,
      String declaration,
      AddressSpace space,
      BaseType base,
      int lanes,
      int size,
      boolean isStruct,
      StructMember[] members) {
    this.name = name;
    this.typeName = typeName;
    this.declaration = declaration;
    this.space = space;
    this.base = base;
    this.elements = CLType.holding(this.base);
    this.lanes = lanes;
    this.size = size;
    this.isStruct = isStruct;
    this.members = List.of(members);
  }

  /** Returns whether {@code record} has the layout of its struct, or no struct is known. */
  @SuppressWarnings("ReferenceEquality") // Each record has one layout.
  boolean takes(StructLayout record) {
    if (!isStruct || record == fitting) {
      return true;
    } else if (new StructComparison(this, record).difference() != null) {
      return false;
    }
    fitting = record;
    return true;
  }

  /** Returns whether its elements are {@code char4} or {@code uchar4}, which an int can hold. */
  boolean pointsToPixels() {
    return base.size == 1 && lanes == 4;
  }

  /** Returns the name of the type that it holds or points to. */
  String elementName() {
    return typeName.replace("*", "").strip();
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
