package dev.clu.cloth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.TestScenes;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The baseline must do the same work as the solver. */
class JavaLoopTest {
  @Test
  void itGivesTheRightAnswersOfDrape() {
    JavaLoop loop = new JavaLoop(TestScenes.builtIn("drape", 128), 0.04 / 128);
    loop.step(53);
    assertThat(loop.position(40, 17).toFloats())
        .containsExactly(new float[] {-0.186685f, 0.596051f, -0.366356f}, within(2e-5f));
    loop.step(15 * 53);
    assertThat(
            IntStream.range(0, 128 * 128)
                .mapToDouble(i -> loop.position(i % 128, i / 128).y())
                .average()
                .orElseThrow())
        .isCloseTo(0.2843, within(2e-3));
  }
}
