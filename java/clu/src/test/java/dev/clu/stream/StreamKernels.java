package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.CLType;
import dev.clu.CLU;
import java.util.Arrays;
import java.util.List;
import java.util.Random;

/** Runs every kernel of each family over a few tiles, which is a size for Oclgrind. */
final class StreamKernels {
  private static final int LENGTH = 12_345;

  record Tally(int key, int count) {}

  public static void main(String[] args) {
    int[] data = new Random(1).ints(LENGTH, 0, 1000).toArray();
    for (String family : List.of("cpu", "gpu", "nvidia")) {
      System.setProperty("clu.stream.kernels", family);
      try (CLU clu = CLU.open();
          CLList<Integer> list = CLList.of(clu, data)) {
        checkOnePass(list.stream(), data);
        checkScans(list.stream(), data);
        checkSorts(list.stream(), data);
      }
    }
  }

  private static void checkOnePass(CLStream<Integer> stream, int[] data) {
    assertThat(stream.map(v -> v + 1).toArray(CLType.INT)).endsWith(data[LENGTH - 1] + 1);
    assertThat(stream.sum()).isEqualTo(Arrays.stream(data).sum());
    assertThat(stream.reduce((a, b) -> b)).contains(data[LENGTH - 1]);
    assertThat(stream.histogram(10, v -> v / 100)[0])
        .isEqualTo(Arrays.stream(data).filter(v -> v < 100).count());
  }

  private static void checkScans(CLStream<Integer> stream, int[] data) {
    int[] totals = data.clone();
    Arrays.parallelPrefix(totals, Integer::sum);
    assertThat(stream.scan(0, Integer::sum).toArray(CLType.INT)).isEqualTo(totals);
    assertThat(stream.filter(v -> v % 2 == 0).toArray(CLType.INT))
        .isEqualTo(Arrays.stream(data).filter(v -> v % 2 == 0).toArray());
  }

  private static void checkSorts(CLStream<Integer> stream, int[] data) {
    assertThat(stream.sorted().toArray(CLType.INT))
        .isEqualTo(Arrays.stream(data).sorted().toArray());
    assertThat(stream.distinct().toArray(CLType.INT))
        .isEqualTo(Arrays.stream(data).distinct().toArray());
    CLStream<Tally> tallies =
        stream
            .map(v -> new Tally(v % 7, 1))
            .reduceBy(Tally::key, (a, b) -> new Tally(a.key(), a.count() + b.count()));
    assertThat(tallies.map(Tally::count).sum()).isEqualTo(LENGTH);
  }
}
