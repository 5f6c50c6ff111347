package dev.clu.internal;

/** What a parameter holds or points to, apart from its lanes. The native library names these. */
public enum BaseType {
  CHAR(1, true),
  UCHAR(1, false),
  SHORT(2, true),
  USHORT(2, false),
  INT(4, true),
  UINT(4, false),
  LONG(8, true),
  ULONG(8, false),
  HALF(2, true),
  FLOAT(4, true),
  DOUBLE(8, true),
  STRUCT(0, false),
  IMAGE(0, false),
  SAMPLER(0, false),
  UNSUPPORTED(0, false),
  UNKNOWN(0, false);

  /** The bytes in a number of this type; 0 if it isn't a number. */
  public final int size;

  /** The range of an integer type, as far as a {@code long} reaches. */
  public final long min;

  public final long max;

  BaseType(int size, boolean isSigned) {
    this.size = size;
    int unused = Long.SIZE - Byte.SIZE * size;
    min = isSigned ? Long.MIN_VALUE >> unused : 0;
    max = isSigned || unused == 0 ? Long.MAX_VALUE >> unused : -1L >>> unused;
  }
}
