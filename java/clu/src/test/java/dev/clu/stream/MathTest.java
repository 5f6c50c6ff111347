package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLType;
import dev.clu.OnDevice;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The functions that may differ from Java's do so by no more than the manual says. */
class MathTest extends OnDevice {
  private static final int SAMPLES = 500;

  /** The most units in the last place, for each case of the switches below. */
  private static final int[] ULPS = {3, 2, 4, 16, 3, 3, 3, 3, 2, 4, 4, 5, 4, 4, 5, 6, 4, 4, 5};

  private static final float[] SPECIAL = {0f, -0f, 1f, -1f, Float.NaN, 1 / 0f, -1 / 0f};

  private static float ofFloats(int function, float a, float b) {
    return switch (function) {
      case 0 -> CLMath.sqrt(a);
      case 1 -> CLMath.cbrt(a);
      case 2 -> CLMath.hypot(a, b);
      case 3 -> CLMath.pow(a, b);
      case 4 -> CLMath.exp(a);
      case 5 -> CLMath.expm1(a);
      case 6 -> CLMath.log(a);
      case 7 -> CLMath.log10(a);
      case 8 -> CLMath.log1p(a);
      case 9 -> CLMath.sin(a);
      case 10 -> CLMath.cos(a);
      case 11 -> CLMath.tan(a);
      case 12 -> CLMath.asin(a);
      case 13 -> CLMath.acos(a);
      case 14 -> CLMath.atan(a);
      case 15 -> CLMath.atan2(a, b);
      case 16 -> CLMath.sinh(a);
      case 17 -> CLMath.cosh(a);
      default -> CLMath.tanh(a);
    };
  }

  private static double ofDoubles(int function, double a, double b) {
    return switch (function) {
      case 0 -> Math.sqrt(a);
      case 1 -> Math.cbrt(a);
      case 2 -> Math.hypot(a, b);
      case 3 -> Math.pow(a, b);
      case 4 -> Math.exp(a);
      case 5 -> Math.expm1(a);
      case 6 -> Math.log(a);
      case 7 -> Math.log10(a);
      case 8 -> Math.log1p(a);
      case 9 -> Math.sin(a);
      case 10 -> Math.cos(a);
      case 11 -> Math.tan(a);
      case 12 -> Math.asin(a);
      case 13 -> Math.acos(a);
      case 14 -> Math.atan(a);
      case 15 -> Math.atan2(a, b);
      case 16 -> Math.sinh(a);
      case 17 -> Math.cosh(a);
      default -> Math.tanh(a);
    };
  }

  /** Returns operands in pairs: first each pair of special values, and then ordinary ones. */
  private static float[] operands() {
    Random random = new Random(1);
    float[] operands = new float[2 * SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
      boolean isSpecial = i < SPECIAL.length * SPECIAL.length;
      operands[2 * i] = isSpecial ? SPECIAL[i / SPECIAL.length] : (float) random.nextGaussian() * 3;
      operands[2 * i + 1] = isSpecial ? SPECIAL[i % SPECIAL.length] : (float) random.nextGaussian();
    }
    return operands;
  }

  @Test
  void functionsOfFloatsAreWithinTheirErrors() {
    float[] in = operands();
    CLFunction<Integer, Float> function =
        k -> ofFloats(k / SAMPLES, in[k % SAMPLES * 2], in[k % SAMPLES * 2 + 1]);
    float[] actual = CLStream.range(clu, ULPS.length * SAMPLES).map(function).toArray(CLType.FLOAT);
    for (int k = 0; k < actual.length; k++) {
      long distance =
          (long) Float.floatToIntBits(actual[k]) - Float.floatToIntBits(function.apply(k));
      assertNear(k, distance, in);
    }
  }

  @Test
  void functionsOfDoublesAreWithinTheirErrors() {
    assumeTrue(clu.supportsDoublePrecision());
    float[] in = operands();
    CLFunction<Integer, Double> function =
        k -> ofDoubles(k / SAMPLES, in[k % SAMPLES * 2], in[k % SAMPLES * 2 + 1]);
    double[] actual =
        CLStream.range(clu, ULPS.length * SAMPLES).map(function).toArray(CLType.DOUBLE);
    for (int k = 0; k < actual.length; k++) {
      assertNear(
          k, Double.doubleToLongBits(actual[k]) - Double.doubleToLongBits(function.apply(k)), in);
    }
  }

  /** Java's own result may be one unit from the true one. */
  private static void assertNear(int k, long distance, float[] in) {
    long most = ULPS[k / SAMPLES] + 1;
    assertThat(distance)
        .as("function %s of %s and %s", k / SAMPLES, in[k % SAMPLES * 2], in[k % SAMPLES * 2 + 1])
        .isBetween(-most, most);
  }
}
