package dev.clu;

/** Converts between floats and the bits of 16-bit {@code half} numbers, which Java 17 can't. */
public final class CLHalf {
  private static final int SIGN = 0x8000;
  private static final int INFINITY = 0x7C00;
  private static final int NAN = 0x7E00;
  private static final int FRACTION_BITS = 10;
  private static final int MIN_EXPONENT = -14;

  private CLHalf() {}

  /** Returns the nearest half, with ties to even. Beyond 65504 lies infinity. */
  public static short fromFloat(float value) {
    int sign = (Float.floatToRawIntBits(value) >>> Short.SIZE) & SIGN;
    if (!Float.isFinite(value)) {
      return (short) (sign | (Float.isNaN(value) ? NAN : INFINITY));
    }
    // The significand's leading one adds to the exponent field, and so does a carry from rounding.
    int exponent = Math.max(Math.getExponent(value), MIN_EXPONENT);
    int significand =
        (int) Math.rint(Math.scalb((double) Math.abs(value), FRACTION_BITS - exponent));
    int bits = ((exponent - MIN_EXPONENT) << FRACTION_BITS) + significand;
    return (short) (sign | Math.min(bits, INFINITY));
  }

  /** Returns the float that equals the half with these bits. */
  public static float toFloat(short half) {
    int bits = half & (SIGN - 1);
    int steps = Math.max((bits >> FRACTION_BITS) - 1, 0);
    float magnitude =
        Math.scalb((float) (bits - (steps << FRACTION_BITS)), steps + MIN_EXPONENT - FRACTION_BITS);
    if (bits >= INFINITY) {
      magnitude = bits == INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
    }
    return half < 0 ? -magnitude : magnitude;
  }
}
