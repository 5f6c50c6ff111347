package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLType;
import dev.clu.OnDevice;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds random methods to the JVM's results and exceptions. {@code CLU_TEST_METHODS} says how many,
 * and {@code CLU_TEST_SEED} gives the first batch's seed. A batch that fails leaves its source.
 */
class GeneratedMethodsTest extends OnDevice {
  /** Mesa's CPU device skips code that is nested 80 deep, as the last cases of a switch are. */
  private static final int BATCH = isOn(MESA) ? 20 : 100;

  private static final int INPUTS = 48;

  private static final int[] INTS = {
    0, 1, -1, 2, 3, 7, 31, 32, -128, 255, 65536, 16777217, Integer.MAX_VALUE, Integer.MIN_VALUE
  };
  private static final long[] LONGS = {
    0, 1, -1, 63, 64, 1L << 31, 1L << 32, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE
  };
  private static final float[] FLOATS = {
    0f,
    -0f,
    1f,
    -1f,
    0.5f,
    0.1f,
    2.5f,
    0x1p31f,
    -0x1p63f,
    Float.MAX_VALUE,
    Float.NaN,
    1 / 0f,
    -1 / 0f
  };

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  static LongStream seeds() {
    long first = Long.parseLong(System.getenv().getOrDefault("CLU_TEST_SEED", "0"));
    int methods = Integer.parseInt(System.getenv().getOrDefault("CLU_TEST_METHODS", "2000"));
    return LongStream.range(first, first + methods / BATCH);
  }

  /** The seed also chooses among the two compilers, each with and without debugging tables. */
  @ParameterizedTest
  @MethodSource("seeds")
  void aBatchGivesWhatTheJvmGives(long seed) throws Exception {
    boolean isRecent = seed % 4 >= 2;
    assumeTrue(!isRecent || Javac.RECENT_JDK != null, "CLU_TEST_JDK names no JDK");
    long config = clu.getDevice().getInfoLong(0x101B);
    RandomMethods.Abilities abilities =
        new RandomMethods.Abilities(
            clu.supportsDoublePrecision(), (config & 1) != 0, (config & 1 << 7) != 0);
    String source = new RandomMethods(seed, abilities).batch(BATCH);
    Javac.compile(folder, "Batch", source, isRecent, seed % 2 == 0 ? "-g" : "-g:none");
    try (URLClassLoader loader = Javac.loaderOf(folder)) {
      check(functionOf(loader.loadClass("Batch"), new Random(seed), abilities), seed);
    }
  }

  @SuppressWarnings("unchecked")
  private static CLFunction<Integer, Long> functionOf(
      Class<?> batch, Random random, RandomMethods.Abilities abilities) throws Exception {
    int[] ints = new int[INPUTS];
    long[] longs = new long[INPUTS];
    float[] floats = new float[INPUTS];
    for (int i = 0; i < INPUTS; i++) {
      ints[i] = random.nextBoolean() ? INTS[random.nextInt(INTS.length)] : random.nextInt() >> i;
      longs[i] =
          random.nextBoolean() ? LONGS[random.nextInt(LONGS.length)] : random.nextLong() >> i;
      floats[i] = i < FLOATS.length ? FLOATS[i] : (float) random.nextGaussian() * (1L << i % 40);
    }
    floats[INPUTS - 1] = abilities.hasSubnormals() ? 1e-40f : 1e-20f;
    return (CLFunction<Integer, Long>)
        batch
            .getMethod("function", int[].class, long[].class, float[].class)
            .invoke(null, ints, longs, floats);
  }

  private void check(CLFunction<Integer, Long> function, long seed) {
    Map<Integer, Long> results = new LinkedHashMap<>();
    Map<Integer, RuntimeException> failures = new LinkedHashMap<>();
    for (int k = 0; k < BATCH * INPUTS; k++) {
      try {
        results.put(k, function.apply(k));
      } catch (ArithmeticException | ArrayIndexOutOfBoundsException e) {
        failures.put(k, e);
      }
    }
    int[] cases = results.keySet().stream().mapToInt(k -> k).toArray();
    assertThat(cases).hasSizeGreaterThan(BATCH * INPUTS / 3);
    long[] actual = run(function, cases);
    assertThat(IntStream.range(0, cases.length).filter(i -> actual[i] != results.get(cases[i])))
        .as("the wrong results of seed %s, whose source is in %s", seed, folder)
        .map(i -> "method" + cases[i] / INPUTS + " on input " + cases[i] % INPUTS)
        .isEmpty();
    failures.forEach(
        (k, expected) ->
            assertThatThrownBy(() -> run(function, k), "seed %s, method%s", seed, k / INPUTS)
                .isExactlyInstanceOf(expected.getClass())
                // The JVM leaves out the message of an exception that it throws often.
                .hasMessageStartingWith(
                    expected.getMessage() == null ? "" : expected.getMessage()));
  }

  private long[] run(CLFunction<Integer, Long> function, int... cases) {
    try (CLList<Integer> list = CLList.of(clu, cases)) {
      return list.stream().map(function).toArray(CLType.LONG);
    }
  }
}
