package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.CLType;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The random streams are Philox's, and have their distributions. */
class RandomTest extends OnEachFamily {
  /** NVIDIA's family reduces as the portable one does. */
  static List<String> families() {
    return OnEachFamily.families().stream().filter(name -> !name.equals("nvidia")).toList();
  }

  @Test
  void theFirstFloatsAreFromPhiloxsKnownAnswer() {
    // Random123 publishes these words for a counter and a key of zeros.
    int[] words = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    assertThat(CLStream.uniform(clu, 4, 0).map(v -> (int) (v * 0x1p24f)).toArray(CLType.INT))
        .isEqualTo(Arrays.stream(words).map(word -> word >>> 8).toArray());
  }

  @Test
  void anElementDependsOnTheSeedAndItsIndexAlone() {
    float[] many = CLStream.uniform(clu, 70_003, 1L << 40).toArray(CLType.FLOAT);
    assertThat(many).startsWith(CLStream.uniform(clu, 7, 1L << 40).toArray(CLType.FLOAT));
    assertThat(many).isNotEqualTo(CLStream.uniform(clu, many.length, 0).toArray(CLType.FLOAT));
    int sum = 0;
    for (float value : many) {
      sum += Float.floatToIntBits(value);
    }
    assertThat(CLStream.uniform(clu, many.length, 1L << 40).map(Float::floatToIntBits).sum())
        .isEqualTo(sum);
  }

  @Test
  void normalFloatsHaveTheirMomentsAndTails() {
    int count = 2_000_000;
    CLStream<Float> normal = CLStream.normal(clu, count, 5);
    // Each tolerance is about five standard errors.
    assertThat(normal.sum() / count).isCloseTo(0, within(0.0036f));
    assertThat(normal.map(v -> v * v).sum() / count).isCloseTo(1, within(0.005f));
    assertThat(normal.filter(v -> v > 3).count()).isCloseTo(2700, within(260L));
    CLStream<Float> uniform = CLStream.uniform(clu, count, 5);
    assertThat(normal.zip(uniform, (n, u) -> n * n * (u - 0.5f)).sum() / count)
        .isCloseTo(0, within(0.002f));
  }
}
