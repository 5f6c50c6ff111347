package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.CLSpan;
import dev.clu.CLTrace;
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
    try (CLTrace trace = device.clu().trace()) {
      new SpringSolver(device, TestScenes.builtIn("drape", size), kernel).close();
      assertThat(bytesOf(trace, "allocate") / (double) size / size).isBetween(48.0, 64.0);
      // A trace doesn't show the release of a tiny buffer.
      assertThat(bytesOf(trace, "release")).isCloseTo(bytesOf(trace, "allocate"), within(1024L));
    }
  }

  private static long bytesOf(CLTrace trace, String name) {
    return trace.getRows().stream()
        .filter(row -> row.kind() == CLSpan.Kind.ALLOCATION && row.name().equals(name))
        .mapToLong(CLTrace.Row::bytes)
        .sum();
  }
}
