package dev.clu.stream;

/**
 * The functions that {@link Math} has only for doubles, for floats. Some devices lack doubles, and
 * most are slow at them.
 *
 * <p>On the host, each is {@code Math}'s result, rounded. On a device, each is OpenCL's function
 * for floats, with the same special values. The roundings are exact there too, and so is {@code
 * sqrt} if the device can round it correctly. The others may be off by 2 to 6 units in the last
 * place, and {@code pow} by 16.
 */
public final class CLMath {
  /** The float nearest to the ratio of a circle's circumference to its diameter. */
  public static final float PI = (float) Math.PI;

  /** The float nearest to the base of the natural logarithms. */
  public static final float E = (float) Math.E;

  private CLMath() {}

  /** Returns the square root of {@code a}. */
  public static float sqrt(float a) {
    return (float) Math.sqrt(a);
  }

  /** Returns the cube root of {@code a}. */
  public static float cbrt(float a) {
    return (float) Math.cbrt(a);
  }

  /** Returns the length of the vector ({@code x}, {@code y}). */
  public static float hypot(float x, float y) {
    return (float) Math.hypot(x, y);
  }

  /** Returns {@code a} to the power of {@code b}. */
  public static float pow(float a, float b) {
    return (float) Math.pow(a, b);
  }

  /** Returns <i>e</i> to the power of {@code a}. */
  public static float exp(float a) {
    return (float) Math.exp(a);
  }

  /** Returns {@code exp(a) - 1}, accurately near 0. */
  public static float expm1(float a) {
    return (float) Math.expm1(a);
  }

  /** Returns the natural logarithm of {@code a}. */
  public static float log(float a) {
    return (float) Math.log(a);
  }

  /** Returns the logarithm of {@code a} to base 10. */
  public static float log10(float a) {
    return (float) Math.log10(a);
  }

  /** Returns {@code log(1 + a)}, accurately near 0. */
  public static float log1p(float a) {
    return (float) Math.log1p(a);
  }

  /** Returns the sine of an angle in radians. */
  public static float sin(float a) {
    return (float) Math.sin(a);
  }

  /** Returns the cosine of an angle in radians. */
  public static float cos(float a) {
    return (float) Math.cos(a);
  }

  /** Returns the tangent of an angle in radians. */
  public static float tan(float a) {
    return (float) Math.tan(a);
  }

  /** Returns the angle whose sine is {@code a}. */
  public static float asin(float a) {
    return (float) Math.asin(a);
  }

  /** Returns the angle whose cosine is {@code a}. */
  public static float acos(float a) {
    return (float) Math.acos(a);
  }

  /** Returns the angle whose tangent is {@code a}. */
  public static float atan(float a) {
    return (float) Math.atan(a);
  }

  /** Returns the angle from the x axis to the point ({@code x}, {@code y}). */
  public static float atan2(float y, float x) {
    return (float) Math.atan2(y, x);
  }

  /** Returns the hyperbolic sine of {@code a}. */
  public static float sinh(float a) {
    return (float) Math.sinh(a);
  }

  /** Returns the hyperbolic cosine of {@code a}. */
  public static float cosh(float a) {
    return (float) Math.cosh(a);
  }

  /** Returns the hyperbolic tangent of {@code a}. */
  public static float tanh(float a) {
    return (float) Math.tanh(a);
  }

  /** Returns {@code a} rounded down to a whole number. */
  public static float floor(float a) {
    return (float) Math.floor(a);
  }

  /** Returns {@code a} rounded up to a whole number. */
  public static float ceil(float a) {
    return (float) Math.ceil(a);
  }

  /** Returns the whole number nearest to {@code a}, or the even one of two. */
  public static float rint(float a) {
    return (float) Math.rint(a);
  }
}
