package dev.clu;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A rectangle or a box in a buffer that holds rows, and slices of rows. All sizes count elements.
 * In an image they count pixels, and {@link #in} has no effect. Immutable.
 *
 * <pre>{@code
 * CLRect tile = CLRect.of(16, 16).at(32, 8).in(640); // in a picture that is 640 wide
 * }</pre>
 *
 * <p>A negative number is an {@link IllegalArgumentException}.
 */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLRect {
  /** Three numbers, along a row, across rows, and across slices. */
  record Triple(long x, long y, long z) {}

  /** Where a box lies in a buffer, in bytes. */
  record Placement(long start, long rowPitch, long slicePitch) {}

  private final long[] size;
  private final long[] origin;
  private final long rowLength;

  /** 0 for as many as the box needs. */
  private final long rowsPerSlice;

  private CLRect(long[] size, long[] origin, long rowLength, long rowsPerSlice) {
    for (long value :
        new long[] {
          size[0], size[1], size[2], origin[0], origin[1], origin[2], rowLength, rowsPerSlice
        }) {
      if (value < 0) {
        throw new IllegalArgumentException(
            "a rectangle's numbers can't be negative, but one is " + value);
      }
    }
    this.size = size;
    this.origin = origin;
    this.rowLength = rowLength;
    this.rowsPerSlice = rowsPerSlice;
  }

  /** Returns a rectangle at the start of a buffer whose rows are just as wide. */
  public static CLRect of(long width, long height) {
    return of(width, height, 1);
  }

  /** Returns a box at the start of a buffer whose rows and slices are just as large. */
  public static CLRect of(long width, long height, long depth) {
    return new CLRect(new long[] {width, height, depth}, new long[3], width, 0);
  }

  /** Returns this rectangle with its corner in column {@code x} of row {@code y}. */
  public CLRect at(long x, long y) {
    return at(x, y, 0);
  }

  /** Returns this box with its corner in column {@code x} of row {@code y} of slice {@code z}. */
  public CLRect at(long x, long y, long z) {
    return new CLRect(size, new long[] {x, y, z}, rowLength, rowsPerSlice);
  }

  /** Returns this rectangle in a buffer whose rows have {@code rowLength} elements. */
  public CLRect in(long rowLength) {
    return in(rowLength, 0);
  }

  /** Returns this box in a buffer with rows and slices of these sizes. */
  public CLRect in(long rowLength, long rowsPerSlice) {
    return new CLRect(size, origin, rowLength, rowsPerSlice);
  }

  Triple origin() {
    return new Triple(origin[0], origin[1], origin[2]);
  }

  Triple size() {
    return new Triple(size[0], size[1], size[2]);
  }

  /** Checks that it has the size of the rectangle at the other end of a copy. */
  void requireSizeOf(CLRect other) {
    if (!size().equals(other.size())) {
      throw new IllegalArgumentException(this + " and " + other + " differ in size");
    }
  }

  Triple sizeInBytes(int width) {
    return new Triple(times(size[0], width), size[1], size[2]);
  }

  Placement placeInBytes(int width) {
    long rows = rowsPerSlice > 0 ? rowsPerSlice : origin[1] + size[1];
    if (size[0] > rowLength - origin[0] || size[1] > rows - origin[1]) {
      throw new IndexOutOfBoundsException(this + " doesn't fit in its rows or slices");
    }
    long rowPitch = times(rowLength, width);
    long slicePitch = times(rowPitch, rows);
    long start =
        times(origin[0], width) + times(origin[1], rowPitch) + times(origin[2], slicePitch);
    return new Placement(start, rowPitch, slicePitch);
  }

  /** The limit leaves room to add three products. */
  private long times(long a, long b) {
    if (b < 0 || (b > 0 && a > Long.MAX_VALUE / 4 / b)) {
      throw new IndexOutOfBoundsException(this + " is larger than any buffer");
    }
    return a * b;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CLRect rect
        && Arrays.equals(size, rect.size)
        && Arrays.equals(origin, rect.origin)
        && rowLength == rect.rowLength
        && rowsPerSlice == rect.rowsPerSlice;
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(new long[][] {size, origin});
  }

  /** Returns an expression that makes this rectangle. */
  @Override
  public String toString() {
    return "CLRect.of(%s, %s, %s).at(%s, %s, %s).in(%s, %s)"
        .formatted(
            size[0], size[1], size[2], origin[0], origin[1], origin[2], rowLength, rowsPerSlice);
  }
}
