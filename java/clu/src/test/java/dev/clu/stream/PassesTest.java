package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import dev.clu.OnDevice;
import dev.clu.Threads;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** How a stream is cut into passes, and how those share their scratch. */
class PassesTest extends OnDevice {
  @Test
  void mapsAndFiltersJoinThePassThatFollowsThem() {
    CLStream<Integer> stream =
        CLStream.range(clu, 1000)
            .map(i -> i * 7)
            .filter(v -> v % 3 == 0)
            .scan(0, Integer::sum)
            .map(v -> v ^ 5)
            .sorted();
    assertThat(stream.explain().lines().filter(line -> line.startsWith("Pass ")))
        .satisfiesExactly(
            first -> assertThat(first).startsWith("Pass 1: inclusive scan"),
            second -> assertThat(second).startsWith("Pass 2: sort"));
  }

  @Test
  void aLambdaOfALaterPassIsRefusedBeforeAnEarlierOneRuns() {
    try (CLList<Integer> marks = CLList.of(clu, new int[] {0, 0, 0})) {
      CLFunction<Integer, Integer> marking =
          i -> {
            marks.set(i, 1);
            return i;
          };
      CLStream<Integer> sorted = CLStream.range(clu, 3).map(marking).sorted();
      assertThatThrownBy(() -> sorted.map(v -> v.toString().length()).sum())
          .isInstanceOf(CLLambdaException.class);
      assertThat(marks.toArray(CLType.INT)).containsExactly(0, 0, 0);
      assertThat(sorted.sum()).isEqualTo(3);
      assertThat(marks.toArray(CLType.INT)).containsExactly(1, 1, 1);
    }
  }

  @Test
  void kernelsThatTheDriverMiscompilesCannotBeForced() {
    assumeTrue(clu.getDevice().hasQuirk("faulty-barriers"), "this driver compiles them rightly");
    System.setProperty("clu.stream.kernels", "gpu");
    try {
      assertThatThrownBy(() -> Tuning.of(clu.getDevice()))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("faulty-barriers");
    } finally {
      System.clearProperty("clu.stream.kernels");
    }
  }

  private static int viaAnArray(int i) {
    int[] array = new int[1024];
    array[i] = i;
    return array[i / 2];
  }

  /** Intel's runtime runs kernels on the stack of a Java thread that waits for them. */
  @Test
  void aKernelTakesLittleOfAThreadsStack() {
    Chain indices = Chain.from(Step.Kind.RANGE, 1000, 1000);
    Sort sort = new Sort(Engine.of(clu).tuning.family());
    CLFunction<Integer, Integer> key = i -> 7 / (i - 5000);
    assertThat(privateBytesOf(indices.then(Step.Kind.KEY, key), sort, "scatter"))
        .isLessThan(80 << 10);
    CLFunction<Integer, Integer> function = PassesTest::viaAnArray;
    Chain mapped = indices.then(Step.Kind.MAP, function);
    assertThat(privateBytesOf(mapped, Each.STORE, "each")).isLessThan(16 << 10);
  }

  private long privateBytesOf(Chain chain, Recipe recipe, String kernel) {
    return Run.perform(
        clu,
        run -> {
          try (Pass pass = new Pass(run, chain, recipe)) {
            return pass.plan.kernel(kernel).kernel().getPrivateMemorySize(clu.getDevice());
          }
        });
  }

  @Test
  void threadsThatShareScratchEachGetTheirOwnResult() {
    Threads.run(
        4,
        thread -> {
          Random random = new Random(thread);
          for (int run = 0; run < 15; run++) {
            int[] data = random.ints(5000).toArray();
            try (CLList<Integer> list = CLList.of(clu, data)) {
              assertThat(list.stream().filter(v -> v > thread).sorted().toArray(CLType.INT))
                  .isEqualTo(Arrays.stream(data).filter(v -> v > thread).sorted().toArray());
            }
          }
        });
  }

  @Test
  void thePoolReusesABufferForNearbyLengthsAndEvictsTheLongestIdlePastItsBound() {
    try (Pool pool = new Pool(clu, 10_000)) {
      CLBuffer<byte[]> first = pool.take(CLType.BYTE, 4000);
      pool.giveBack(first);
      assertThat(pool.take(CLType.BYTE, 4090)).isSameAs(first);
      CLBuffer<byte[]> second = pool.take(CLType.BYTE, 4000);
      CLBuffer<byte[]> third = pool.take(CLType.BYTE, 4000);
      pool.giveBack(first);
      pool.giveBack(second);
      pool.giveBack(third);
      pool.giveBack(pool.take(CLType.BYTE, 10_001));
      assertThat(pool.idleBytes()).isEqualTo(2 * 4096);
      assertThatThrownBy(first::read).isInstanceOf(IllegalStateException.class);
      assertThat(pool.take(CLType.BYTE, 4000)).isSameAs(third);
      third.close();
    }
  }
}
