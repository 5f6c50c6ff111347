package dev.clu.stream;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLDevice;
import dev.clu.CLType;
import dev.clu.stream.Samples.Affine;
import dev.clu.stream.Samples.Sample;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds sorts and the reductions by key to the JDK's results, with each family of kernels. */
class SortsTest extends OnEachFamily {
  private static final String SAMPLES = "dev.clu.stream.Samples#all";

  record Pair(short key, int index) {}

  record Padded(byte tag, short key) {}

  record Large(long a, long b, float key, int index) {}

  record Keyed(int key, Affine step) {
    Keyed then(Keyed next) {
      return new Keyed(key, step.then(next.step));
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void integersAreSortedToANewListAndInPlace(Sample sample) {
    int[] expected = Arrays.stream(sample.values()).sorted().toArray();
    try (CLList<Integer> list = CLList.of(clu, sample.values());
        CLList<Integer> sorted = list.stream().sorted().toList()) {
      assertArrayEquals(expected, sorted.toArray(CLType.INT));
      assertArrayEquals(sample.values(), list.toArray(CLType.INT));
      list.stream().sorted().into(list);
      assertArrayEquals(expected, list.toArray(CLType.INT));
    }
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void aFilteredChainIsSortedStably(Sample sample) {
    int[] values = sample.values();
    CLFunction<Integer, Pair> pair = i -> new Pair((short) values[i], i);
    CLPredicate<Pair> test = it -> it.index % 5 != 0;
    CLStream<Pair> sorted =
        CLStream.range(clu, values.length).map(pair).filter(test).sortedBy(Pair::key);
    assertArrayEquals(
        IntStream.range(0, values.length)
            .boxed()
            .map(pair)
            .filter(test)
            .sorted(comparing(Pair::key))
            .toArray(),
        sorted.toArray(CLType.of(Pair.class)));
  }

  @ParameterizedTest
  @MethodSource(SAMPLES)
  void eachKeysElementsAreReducedInOrder(Sample sample) {
    CLFunction<Integer, Keyed> keyed = v -> new Keyed(v % 1000, new Affine(v | 1, v >> 3));
    TreeMap<Integer, Keyed> expected =
        Arrays.stream(sample.values())
            .boxed()
            .map(keyed)
            .collect(toMap(Keyed::key, it -> it, Keyed::then, TreeMap::new));
    try (CLList<Integer> list = CLList.of(clu, sample.values())) {
      CLStream<Keyed> reduced = list.stream().map(keyed).reduceBy(Keyed::key, Keyed::then);
      assertArrayEquals(expected.values().toArray(), reduced.toArray(CLType.of(Keyed.class)));
    }
  }

  @Test
  void floatsHaveTheOrderOfTheirBoxesAndKeepTheirBits() {
    int[] special = {0, 0x80000000, 0x7FC00001, 0xFFC00000, 0x7F800000, 0xFF800000, 0x7FC00000};
    Random random = new Random(1);
    int[] bits = new int[20_001];
    Arrays.setAll(
        bits, i -> i % 3 == 0 ? special[i % 7] : Float.floatToIntBits(random.nextFloat() - 0.5f));
    try (CLList<Integer> list = CLList.of(clu, bits)) {
      assertArrayEquals(
          Arrays.stream(bits)
              .boxed()
              .sorted(comparing(Float::intBitsToFloat))
              .mapToInt(v -> v)
              .toArray(),
          list.stream()
              .map(Float::intBitsToFloat)
              .sorted()
              .map(Float::floatToRawIntBits)
              .toArray(CLType.INT));
    }
  }

  @Test
  void doublesAreSorted() {
    assumeTrue(clu.supportsDoublePrecision());
    double[] values = new Random(2).doubles(9001, -1e300, 1e300).toArray();
    System.arraycopy(new double[] {Double.NaN, 0.0, -0.0, -1 / 0.0}, 0, values, 0, 4);
    try (CLList<Double> list = CLList.of(clu, values)) {
      Arrays.sort(values);
      assertArrayEquals(values, list.stream().sorted().toArray(CLType.DOUBLE));
    }
  }

  @Test
  void bytesAreSortedInPlace() {
    byte[] values = new byte[20_001];
    new Random(3).nextBytes(values);
    try (CLList<Byte> list = CLList.of(clu, values)) {
      list.stream().sorted().into(list);
      Arrays.sort(values);
      assertArrayEquals(values, list.toArray(CLType.BYTE));
    }
  }

  @Test
  void smallRecordsWithPaddingAreSorted() {
    CLFunction<Integer, Padded> padded = i -> new Padded((byte) (int) i, (short) (i * i));
    assertArrayEquals(
        IntStream.range(0, 20_001).boxed().map(padded).sorted(comparing(Padded::key)).toArray(),
        CLStream.range(clu, 20_001)
            .map(padded)
            .sortedBy(Padded::key)
            .toArray(CLType.of(Padded.class)));
  }

  @Test
  void moreThanTwoToThe31ElementsAreSortedScannedAndFiltered() {
    assumeTrue(
        clu.getDevice().getType() == CLDevice.Type.GPU
            && clu.getDevice().getMaxAllocationSize() > 17L << 30,
        "it needs a GPU with about 50 GB");
    long length = (1L << 31) + 1001;
    CLStream<Long> indices = CLStream.range(clu, length);
    // Every number below the length appears once, shifted so that it fits an int.
    CLStream<Integer> shuffled = indices.map(i -> (int) (i * 1_000_003 % length - (1L << 31)));
    try (CLList<Integer> sorted = shuffled.sorted().toList()) {
      assertThat(sorted.stream().zip(indices, (v, i) -> v + (1L << 31) - i).anyMatch(v -> v != 0))
          .isFalse();
      CLStream<Integer> counts =
          sorted.stream().filter(v -> v != 0).map(v -> 1).scan(0, Integer::sum);
      assertThat(counts.zip(indices.skip(1), (v, i) -> v - (int) (long) i).anyMatch(v -> v != 0))
          .isFalse();
      assertThat(sorted.stream().histogram(2, v -> v < 1000 ? 0 : 1))
          .containsExactly(length - 1, 1);
    }
  }

  @Test
  void largeRecordsAndCostlyKeysAreSortedByTheirIndices() {
    Random random = new Random(4);
    Large[] values = new Large[20_001];
    Arrays.setAll(values, i -> new Large(random.nextLong(), -i, random.nextInt(99) - 50f, i));
    CLFunction<Large, Long> digitSum =
        it -> {
          long sum = 0;
          for (long rest = it.a; rest != 0; rest /= 10) {
            sum += rest % 10;
          }
          return sum;
        };
    CLType<Large[]> type = CLType.of(Large.class);
    try (CLList<Large> list = CLList.of(clu, values)) {
      assertArrayEquals(
          Arrays.stream(values).sorted(comparing(digitSum)).toArray(),
          list.stream().sortedBy(digitSum).toArray(type));
      list.stream().sortedBy(Large::key).into(list);
      Arrays.sort(values, comparing(Large::key));
      assertArrayEquals(values, list.toArray(type));
    }
  }

  private static long firstDigit(long number) {
    long rest = number;
    while (rest > 9) {
      rest /= 10;
    }
    return rest;
  }

  @Test
  void whatCannotBeSortedSaysWhy() {
    assertThatIllegalArgumentException()
        .isThrownBy(CLStream.range(clu, 1).map(i -> new Affine(i, i)).sorted()::count)
        .withMessageContaining("use sortedBy");
    CLStream<Long> many = CLStream.range(clu, 1L << 40);
    CLStream<Long> costly = many.map(SortsTest::firstDigit);
    for (CLStream<Long> tooLong : List.of(many.sorted(), costly.sorted(), costly.distinct())) {
      assertThatIllegalArgumentException()
          .isThrownBy(tooLong::count)
          .withMessageContaining("at most 4294967294 elements");
    }
    assertThatThrownBy(CLStream.range(clu, 9999).sortedBy(i -> 7 / (i - 5000))::toList)
        .isInstanceOf(ArithmeticException.class);
  }
}
