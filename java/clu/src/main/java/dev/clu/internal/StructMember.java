package dev.clu.internal;

/**
 * A member of a struct, as the kernel's compiler lays it out.
 *
 * @param path its name, after those of the members that it lies in: {@code velocity.x}
 * @param offset the bytes from the start of the outermost struct
 * @param size its {@code sizeof}
 * @param base its type, or that of its elements if it is an array
 * @param lanes the width of that type; 1 unless it is a vector
 * @param elementSize the {@code sizeof} of that type
 */
public record StructMember(
    String path, long offset, long size, BaseType base, int lanes, long elementSize) {
  /** Returns the length of an array, and otherwise 1. */
  public long count() {
    return size / Math.max(1, elementSize);
  }
}
