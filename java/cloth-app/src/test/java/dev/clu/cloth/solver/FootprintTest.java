package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.device.Device;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the solver takes of a device's memory. */
class FootprintTest {
  @ParameterizedTest
  @CsvSource({"GPU, 128", "TILE, 128", "GPU, 1021"})
  void drapeTakesAtMost64BytesAParticle(StepKernel kernel, int size) {
    Device device = TestDevice.get();
    long before = device.bytesHeld();
    try (SpringSolver solver =
        new SpringSolver(device, TestScenes.builtIn("drape", size), kernel)) {
      assertThat((device.bytesHeld() - before) / (double) solver.scene().shape().particles())
          .isBetween(48.0, 64.0);
    }
    assertThat(device.bytesHeld()).isEqualTo(before);
  }
}
