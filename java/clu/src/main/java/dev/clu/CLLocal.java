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

  private CLLocal(long bytes, boolean isPerWorkItem) {
    if (bytes < 0) {
      throw new IllegalArgumentException("local memory can't be " + bytes + " bytes");
    }
    this.bytes = bytes;
    this.isPerWorkItem = isPerWorkItem;
  }

  /** Returns room for {@code count} elements of {@code type} in each work-group. */
  public static CLLocal of(CLType<?> type, long count) {
    return bytes(type.bytesIn(count));
  }

  /** Returns {@code bytes} for each work-group. */
  public static CLLocal bytes(long bytes) {
    return new CLLocal(bytes, false);
  }

  /** Returns {@code bytes} for each work-item of a group. The launch must have a local size. */
  public static CLLocal perWorkItem(long bytes) {
    return new CLLocal(bytes, true);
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
