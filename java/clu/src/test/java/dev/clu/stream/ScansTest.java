package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.clu.CLType;
import dev.clu.stream.Samples.Affine;
import dev.clu.stream.Samples.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds filters, scans, limits and skips to the JDK's results, with each family of kernels. */
class ScansTest extends OnEachFamily {
  private static final String SAMPLES = "dev.clu.stream.Samples#all";

  /** Composes two functions x → a·x + b of 16 bits, each of which is packed in an int. */
  private static int compose(int first, int second) {
    int a = second >>> 16;
    return (first >>> 16) * a << 16 | ((first & 0xFFFF) * a + second) & 0xFFFF;
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void aFilterKeepsItsElementsInOrder(Sample sample) {
    int[] expected = Arrays.stream(sample.values()).filter(v -> v % 2 != 0).toArray();
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      CLStream<Integer> odd = list.stream().filter(v -> v % 2 != 0);
      assertArrayEquals(expected, odd.toArray(CLType.INT));
      try (CLList<Integer> stored = odd.toList()) {
        assertArrayEquals(expected, stored.toArray(CLType.INT));
      }
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void aListIsScannedInPlaceByAnOperatorThatDoesNotCommute(Sample sample) {
    int[] expected = Arrays.stream(sample.values()).map(v -> v | 1 << 16).toArray();
    Arrays.parallelPrefix(expected, ScansTest::compose);
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      list.stream().map(v -> v | 1 << 16).scan(1 << 16, ScansTest::compose).into(list);
      assertArrayEquals(expected, list.toArray(CLType.INT));
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void anExclusiveScanOfAFilterStartsWithItsIdentity(Sample sample) {
    int[] kept = Arrays.stream(sample.values()).filter(v -> v > 0).toArray();
    int[] expected = new int[kept.length];
    Arrays.setAll(expected, i -> i == 0 ? 100 : expected[i - 1] + kept[i - 1]);
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      CLStream<Integer> sums = list.stream().filter(v -> v > 0).exclusiveScan(100, Integer::sum);
      assertArrayEquals(expected, sums.toArray(CLType.INT));
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void recordsAreScanned(Sample sample) {
    CLFunction<Integer, Affine> step = v -> new Affine(v | 1, v);
    Affine[] expected = Arrays.stream(sample.values()).boxed().map(step).toArray(Affine[]::new);
    Arrays.parallelPrefix(expected, Affine::then);
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      CLStream<Affine> scanned = list.stream().map(step).scan(new Affine(1, 0), Affine::then);
      assertArrayEquals(expected, scanned.toArray(CLType.of(Affine.class)));
    }
  }

  @Test
  void aFloatScanGivesTheSameBitsOnEveryRun() {
    CLStream<Float> sums = CLStream.uniform(clu, 1_000_003, 1).scan(0f, Float::sum);
    float[] first = sums.toArray(CLType.FLOAT);
    assertThat(first[first.length - 1]).isCloseTo(500_000, withinPercentage(0.3));
    for (int run = 0; run < 3; run++) {
      assertArrayEquals(first, sums.toArray(CLType.FLOAT));
    }
  }

  @Test
  void limitsAndSkipsMoveOnlyTheirOwnStreams() {
    CLStream<Integer> numbers = CLStream.range(clu, 20);
    CLStream<Integer> odd = numbers.filter(i -> i % 2 == 1).skip(3).limit(4);
    CLStream<Integer> zipped = numbers.skip(10).limit(4).zip(odd, (a, b) -> 100 * a + b).skip(1);
    assertThat(zipped.toArray(CLType.INT)).containsExactly(1109, 1211, 1313);
    assertThat(numbers.skip(21).count()).isZero();
    assertThat(numbers.skip(Long.MAX_VALUE).skip(Long.MAX_VALUE).count()).isZero();
    assertThat(numbers.limit(Long.MAX_VALUE).count()).isEqualTo(20);
    assertThatIllegalArgumentException().isThrownBy(() -> numbers.limit(-1));
    float[] random = CLStream.uniform(clu, 9, 3).toArray(CLType.FLOAT);
    assertThat(CLStream.uniform(clu, 9, 3).skip(3).toArray(CLType.FLOAT))
        .isEqualTo(Arrays.copyOfRange(random, 3, 9));
  }

  @Test
  void aLimitEndsTheSearchOfAnEndlessFilter() {
    CLStream<Long> rare = CLStream.range(clu, 1L << 60).filter(i -> i % 100_000 == 1);
    assertThat(rare.limit(12).toArray(CLType.LONG))
        .isEqualTo(LongStream.range(0, 12).map(i -> i * 100_000 + 1).toArray());
    assertThat(rare.limit(0).count()).isZero();
  }

  @Test
  void aLambdaThatSetsAListIsCalledOnceForEachElement() {
    try (CLList<Integer> calls = CLList.of(clu, new int[10_000])) {
      CLPredicate<Integer> counted =
          i -> {
            calls.set(i, calls.get(i) + 1);
            return i % 3 == 0;
          };
      assertThat(CLStream.range(clu, 10_000).filter(counted).toArray(CLType.INT))
          .isEqualTo(IntStream.range(0, 10_000).filter(i -> i % 3 == 0).toArray());
      assertThat(calls.toArray(CLType.INT)).containsOnly(1);
    }
  }

  @Test
  void aListOfTheWrongLengthIsNamedAndNotOverrun() {
    try (CLList<Integer> list = CLList.of(clu, new int[5])) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CLStream.range(clu, 1_000_000).filter(i -> i > 9).into(list))
          .withMessage("the stream has 999990 elements and the list 5");
    }
  }

  @Test
  void aFaultInTheOperatorIsThrown() {
    CLStream<Integer> sums = CLStream.range(clu, 70_000).scan(0, Math::addExact);
    assertThatThrownBy(sums::toList).isInstanceOf(ArithmeticException.class);
  }

  private static int lookUp(int[] table, int index) {
    return table[index];
  }

  @Test
  void aFaultKeepsItsPlaceWhileItsWorkItemGoesOnToOtherElements() {
    int[] table = {1};
    CLStream<Integer> stream =
        CLStream.range(clu, 5000)
            .map(i -> Math.floorMod(7, i + 1) + lookUp(table, i == 0 ? -1 : 0));
    for (CLStream<Integer> each : List.of(stream, stream.scan(0, Integer::sum))) {
      assertThat(catchThrowable(each::toList).getStackTrace()[0].getMethodName())
          .isEqualTo("lookUp");
    }
  }

  @Test
  void theOperatorNeverSeesAnElementThatFailed() {
    int[] table = new int[1000];
    Arrays.fill(table, 1);
    CLStream<Integer> lasts =
        CLStream.range(clu, table.length)
            .map(i -> table[i == 30 ? -1 : i])
            .scan(1, (a, b) -> 1 / b);
    assertThatThrownBy(lasts::toList).isInstanceOf(ArrayIndexOutOfBoundsException.class);
  }
}
