package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.clu.CLType;
import dev.clu.stream.Samples.Sample;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds {@code distinct} and {@code histogram} to the JDK's results, with each family of kernels.
 */
class GroupsTest extends OnEachFamily {
  private static final String SAMPLES = "dev.clu.stream.Samples#all";

  record Reading(byte sensor, float value) {}

  /** Two are equal if they have one id. */
  record User(int id, int visits) {
    @Override
    public boolean equals(Object other) {
      return other instanceof User user && user.id == id;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void theFirstOfEqualIntegersIsKept(Sample sample) {
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      assertArrayEquals(
          Arrays.stream(sample.values()).map(v -> v % 200_000).distinct().toArray(),
          list.stream().map(v -> v % 200_000).distinct().toArray(CLType.INT));
    }
  }

  @Test
  void recordsAreComparedByTheirOwnEquals() {
    float[] values = {0f, -0f, Float.NaN, Float.intBitsToFloat(0xFFC00001), 1f};
    Reading[] readings = new Reading[100];
    Arrays.setAll(readings, i -> new Reading((byte) (i % 2), values[i % 5]));
    try (CLList<Reading> list = CLList.of(clu, readings)) {
      assertThat(list.stream().distinct().toArray(CLType.of(Reading.class)))
          .isEqualTo(Arrays.stream(readings).distinct().toArray());
    }
    CLStream<User> users = CLStream.range(clu, 99).filter(i -> i > 9).map(i -> new User(i % 3, i));
    assertThat(users.distinct().map(User::visits).toArray(CLType.INT)).containsExactly(10, 11, 12);
  }

  @Test
  @Timeout(30)
  void longsWithOneHashCodeAreQuick() {
    assertThat(CLStream.range(clu, 500_000L).map(i -> i << 32 | i).distinct().count())
        .isEqualTo(500_000);
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void fewBinsAndManyAreCounted(Sample sample) {
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      for (int bins : new int[] {1, 256, 4096, 70_001}) {
        long[] expected = new long[bins];
        Arrays.stream(sample.values())
            .filter(v -> v != 2)
            .forEach(v -> expected[(v >>> 1) % bins]++);
        assertArrayEquals(
            expected, list.stream().filter(v -> v != 2).histogram(bins, v -> (v >>> 1) % bins));
      }
    }
  }

  @Test
  void aBinOutOfRangeIsNamedWithItsLambda() {
    CLStream<Integer> numbers = CLStream.range(clu, 100);
    for (int stray : new int[] {-1, 10}) {
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> numbers.histogram(10, i -> i == 50 ? stray : 0))
          .withMessageStartingWith(
              "Bin " + stray + " out of bounds for 10 bins, at GroupsTest.java:");
    }
    assertThatIllegalArgumentException().isThrownBy(() -> numbers.histogram(0, i -> i));
  }
}
