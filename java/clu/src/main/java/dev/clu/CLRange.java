package dev.clu;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The work-items of a launch, in one to three dimensions. Immutable.
 *
 * <pre>{@code
 * CLRange.of(width, height).local(16, 16)
 * }</pre>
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
   */
  public CLRange local(long... sizes) {
    return new CLRange(dimensions, global, padded(1, "local size", sizes), offset);
  }

  /** Returns this range with its global ids starting at the offsets, one for each dimension. */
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
