package dev.clu;

import org.jspecify.annotations.Nullable;

/**
 * The argument for a {@code local} pointer: how much memory each work-group gets. Immutable.
 *
 * <p>A negative number is an {@link IllegalArgumentException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLLocal {
  final long bytes;
  final boolean isPerWorkItem;

  /** The type that its size was given in, which checked mode compares with the parameter's. */
  final CLType<?> type;

  private CLLocal(long bytes, boolean isPerWorkItem, CLType<?> type) {
    if (bytes < 0) {
      throw new IllegalArgumentException("local memory can't be " + bytes + " bytes");
    }
    this.bytes = bytes;
    this.isPerWorkItem = isPerWorkItem;
    this.type = type;
  }

  /**
   * Returns room for {@code count} elements of {@code type} in each work-group. Checked mode
   * refuses it for a pointer to another type.
   */
  public static CLLocal of(CLType<?> type, long count) {
    return new CLLocal(type.bytesIn(count), false, type);
  }

  /** Returns {@code bytes} for each work-group. */
  public static CLLocal bytes(long bytes) {
    return new CLLocal(bytes, false, CLType.BYTE);
  }

  /** Returns {@code bytes} for each work-item of a group. The launch must have a local size. */
  public static CLLocal perWorkItem(long bytes) {
    return new CLLocal(bytes, true, CLType.BYTE);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CLLocal local
        && bytes == local.bytes
        && isPerWorkItem == local.isPerWorkItem;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(bytes);
  }

  /** Returns an expression that makes this argument. */
  @Override
  public String toString() {
    return (isPerWorkItem ? "CLLocal.perWorkItem(" : "CLLocal.bytes(") + bytes + ")";
  }
}
