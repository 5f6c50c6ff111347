package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLArray;
import dev.clu.OnDevice;
import dev.clu.stream.Samples.Affine;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Holds each reduction to the JDK's result, with each family of kernels. */
class ReductionsTest extends OnEachFamily {
  record Entry(float key, int index) {}

  record Wide(@CLArray(200) long[] values) {}

  @ParameterizedTest
  @FieldSource("SIZES")
  void integersWrapAndAreCounted(int size) {
    int[] values = new Random(size).ints(size).toArray();
    try (CLList<Integer> list = CLList.of(clu, values)) {
      CLStream<Integer> odd = list.stream().filter(v -> v % 2 != 0);
      int[] expected = Arrays.stream(values).filter(v -> v % 2 != 0).toArray();
      assertThat(odd.sum()).isEqualTo(Arrays.stream(expected).sum());
      assertThat(odd.count()).isEqualTo(expected.length);
      assertThat(odd.average()).isEqualTo(Arrays.stream(expected).average());
      assertThat(odd.min()).isEqualTo(Arrays.stream(expected).boxed().min(Integer::compare));
      assertThat(odd.map(v -> (byte) (int) v).sum())
          .isEqualTo((byte) Arrays.stream(expected).sum());
    }
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void anOperatorThatDoesNotCommuteSeesTheElementsInOrder(int size) {
    CLFunction<Integer, Affine> step = i -> new Affine(2 * i + 3, i);
    CLPredicate<Integer> test = i -> i % 1000 > 600 || i % 7 == 0;
    CLStream<Affine> stream = CLStream.range(clu, size).filter(test).map(step);
    Affine start = new Affine(5, 9);
    assertThat(stream.reduce(start, Affine::then))
        .isEqualTo(
            IntStream.range(0, size).boxed().filter(test).map(step).reduce(start, Affine::then));
  }

  @ParameterizedTest
  @FieldSource("SIZES")
  void theFirstOfEqualKeysWins(int size) {
    float[] keys = {0f, -0f, Float.NaN, 3f, Float.POSITIVE_INFINITY, 2f};
    Random random = new Random(size);
    Entry[] entries = new Entry[size];
    Arrays.setAll(entries, i -> new Entry(keys[random.nextInt(keys.length)], i));
    try (CLList<Entry> list = CLList.of(clu, entries)) {
      Comparator<Entry> order = Comparator.comparing(Entry::key);
      assertThat(list.stream().minBy(Entry::key)).isEqualTo(Arrays.stream(entries).min(order));
      assertThat(list.stream().maxBy(Entry::key)).isEqualTo(Arrays.stream(entries).max(order));
      assertThat(list.stream().map(Entry::key).max())
          .isEqualTo(Arrays.stream(entries).map(Entry::key).max(Float::compare));
    }
  }

  /** This is here so that it also runs with the quirk positive-abs forced. */
  @Test
  void theAbsoluteValuesOfNanAndOfTheLeastIntegerAreNotPositive() {
    try (CLList<Float> floats = CLList.of(clu, new float[] {Float.NaN, -3, 2})) {
      assertThat(floats.stream().filter(v -> Math.abs(v + 1) + 0.1f > 0.05f).map(Math::abs).sum())
          .isEqualTo(5f);
    }
    try (CLList<Long> list = CLList.of(clu, new long[] {Long.MIN_VALUE, -5, 1L << 31})) {
      assertThat(list.stream().map(v -> Math.abs(v) < 0 ? 100 : Math.abs(v)).sum())
          .isEqualTo(105 + (1L << 31));
      CLStream<Integer> ints = list.stream().map(Long::intValue);
      assertThat(ints.map(v -> Math.abs(v) % 7 + (v < 0 ? 0 - v : v) % 3).sum())
          .isEqualTo(5 + 2 + Integer.MIN_VALUE % 7 + Integer.MIN_VALUE % 3);
    }
  }

  @Test
  void aFloatSumIsAccurateAndRepeatable() {
    CLStream<Float> tenths = CLStream.range(clu, 30_000_001).map(i -> 0.1f * (i % 3));
    float sum = tenths.sum();
    assertThat(sum).isCloseTo(3_000_000f, withinPercentage(0.01));
    assertThat(IntStream.range(0, 5).mapToObj(run -> tenths.sum())).containsOnly(sum);
  }

  @Test
  void doublesKeepTheirPrecision() {
    assumeTrue(clu.supportsDoublePrecision());
    CLStream<Double> values = CLStream.range(clu, 100_000).map(i -> 1e9 + i * 0.25);
    assertThat(values.sum()).isEqualTo(1e14 + 0.25 * 99_999 * 50_000);
    assertThat(values.map(v -> -v).min()).contains(-1e9 - 99_999 * 0.25);
  }

  @Test
  void searchesStopSoonAfterTheirAnswer() {
    CLStream<Long> endless = CLStream.range(clu, 1L << 60);
    assertThat(endless.filter(i -> i > 3_000_000 && i % 1000 == 7).findFirst())
        .contains(3_000_007L);
    assertThat(endless.anyMatch(i -> i == 262_144)).isTrue();
    assertThat(endless.allMatch(i -> i < 262_143)).isFalse();
    CLStream<Integer> some = CLStream.range(clu, 1_400_000);
    assertThat(some.allMatch(i -> i < 1_400_000)).isTrue();
    assertThat(some.noneMatch(i -> i == 1_399_999)).isFalse();
    assertThat(some.filter(i -> i < 0).findFirst()).isEmpty();
    assertThat(CLStream.range(clu, 0).allMatch(i -> false)).isTrue();
  }

  @Test
  void aLambdaWithALoopIsSpreadOverTheDevice() {
    CLFunction<Integer, Long> steps =
        start -> {
          long count = 0;
          for (long n = start + 1; n != 1; count++) {
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
          }
          return count;
        };
    assertThat(CLStream.range(clu, 70_001).map(steps).sum())
        .isEqualTo(IntStream.range(0, 70_001).boxed().mapToLong(steps::apply).sum());
  }

  @Test
  void aLargeRecordIsReduced() {
    assumeTrue(!OnDevice.isOn(OnDevice.MESA), "Mesa takes minutes to build this kernel");
    CLStream<Wide> wide =
        CLStream.range(clu, 300)
            .map(
                i -> {
                  long[] values = new long[200];
                  values[i % 200] = i;
                  return new Wide(values);
                });
    assertThat(wide.maxBy(w -> w.values()[50]).orElseThrow().values()[50]).isEqualTo(250);
  }

  @Test
  void aFaultInTheOperatorIsThrownAndTheNextRunIsClean() {
    for (int zeroAt : new int[] {50_000, -1}) {
      CLStream<Integer> stream = CLStream.range(clu, 100_000).map(i -> i == zeroAt ? 0 : 1);
      if (zeroAt < 0) {
        assertThat(stream.reduce(ReductionsTest::quotient)).contains(1);
      } else {
        assertThatThrownBy(() -> stream.reduce(ReductionsTest::quotient))
            .isInstanceOf(ArithmeticException.class);
      }
    }
  }

  private static int quotient(int a, int b) {
    return a / b * (b / a);
  }

  @Test
  void whatCannotBeAddedOrOrderedSaysWhatToUse() {
    CLStream<Affine> records = CLStream.range(clu, 1).map(i -> new Affine(i, i));
    assertThatIllegalArgumentException().isThrownBy(records::sum).withMessageContaining("reduce");
    assertThatIllegalArgumentException().isThrownBy(records::min).withMessageContaining("minBy");
    assertThatIllegalArgumentException()
        .isThrownBy(records.map(r -> r.a() > 0)::sum)
        .withMessageContaining("a Boolean can't be added");
  }
}
