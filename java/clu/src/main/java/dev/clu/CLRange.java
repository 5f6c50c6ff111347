package dev.clu;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, in one to three dimensions. Immutable.
 *
 * <pre>{@code
 * CLRange tiles = CLRange.of(width, height).local(16, 16).roundUp();
 * }</pre>
 *
 * <p>A negative number is an {@link IllegalArgumentException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLRange {
  private static final long[] ZEROS = new long[3];

  final int dimensions;
  final long[] global;

  /** All zeros leaves the choice to the driver. */
  final long[] local;

  final long[] offset;

  private CLRange(int dimensions, long[] global, long[] local, long[] offset) {
    this.dimensions = dimensions;
    this.global = global;
    this.local = local;
    this.offset = offset;
  }

  /** Returns a line of {@code x} work-items, which may be 0. */
  public static CLRange of(long x) {
    return create(1, x, 1, 1);
  }

  /** Returns a rectangle of work-items. */
  public static CLRange of(long x, long y) {
    return create(2, x, y, 1);
  }

  /** Returns a box of work-items. */
  public static CLRange of(long x, long y, long z) {
    return create(3, x, y, z);
  }

  private static CLRange create(int dimensions, long... global) {
    return new CLRange(dimensions, atLeast(0, "global size", global), ZEROS, ZEROS);
  }

  /**
   * Returns this range in work-groups of the given size, one for each dimension, which must divide
   * the global size. Without it, a kernel's {@code reqd_work_group_size} or the driver decides.
   *
   * @throws IllegalArgumentException unless there is one size of at least 1 for each dimension
   */
  public CLRange local(long... sizes) {
    return new CLRange(dimensions, global, padded(1, "local size", sizes), offset);
  }

  /**
   * Returns this range with each global size rounded up to whole work-groups. The kernel must skip
   * the extra work-items.
   *
   * @throws IllegalStateException if it has no {@linkplain #local local size}
   * @throws IllegalArgumentException if a size would overflow
   */
  public CLRange roundUp() {
    if (Arrays.equals(local, ZEROS)) {
      throw new IllegalStateException(this + " has no work-groups to fill; call local(...) first");
    }
    long[] rounded = new long[global.length];
    Arrays.setAll(rounded, d -> global[d] + Math.floorMod(-global[d], local[d]));
    if (Arrays.stream(rounded).anyMatch(size -> size < 0)) {
      throw new IllegalArgumentException(this + " is too large to round up");
    }
    return new CLRange(dimensions, rounded, local, offset);
  }

  /**
   * Returns this range with its global ids starting at the offsets, one for each dimension.
   *
   * @throws IllegalArgumentException unless there is one offset of at least 0 for each dimension
   */
  public CLRange offset(long... offsets) {
    return new CLRange(dimensions, global, local, padded(0, "offset", offsets));
  }

  private long[] padded(long least, String what, long[] values) {
    if (values.length != dimensions) {
      throw new IllegalArgumentException(
          this + " needs one " + what + " for each dimension, but got " + Arrays.toString(values));
    }
    long[] padded = {least, least, least};
    System.arraycopy(values, 0, padded, 0, dimensions);
    return atLeast(least, what, padded);
  }

  private static long[] atLeast(long least, String what, long[] values) {
    for (long value : values) {
      if (value < least) {
        throw new IllegalArgumentException(
            "each " + what + " must be at least " + least + ", but one is " + value);
      }
    }
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CLRange range
        && dimensions == range.dimensions
        && Arrays.equals(global, range.global)
        && Arrays.equals(local, range.local)
        && Arrays.equals(offset, range.offset);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new long[][] {global, local, offset});
  }

  /** Returns the expression that makes this range. */
  @Override
  public String toString() {
    return call("CLRange.of", global)
        + (Arrays.equals(local, ZEROS) ? "" : call(".local", local))
        + (Arrays.equals(offset, ZEROS) ? "" : call(".offset", offset));
  }

  private String call(String name, long[] values) {
    return Arrays.stream(values, 0, dimensions)
        .mapToObj(Long::toString)
        .collect(Collectors.joining(", ", name + "(", ")"));
  }
}
