package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds each kernel to the published answers of {@code drape}. */
class DrapeTest {
  private static final SceneSpec DRAPE = TestScenes.builtIn("drape", 128);

  @ParameterizedTest
  @EnumSource(StepKernel.class)
  void oneFramePutsParticlesWhereFloat64Does(StepKernel kernel) {
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), DRAPE, kernel)) {
      solver.step(solver.stepsLeftInFrame());
      float[] positions = solver.positions();
      assertThat(Vec3.at(positions, 0).toFloats())
          .containsExactly(new float[] {-0.498580f, 0.598619f, -0.498946f}, within(2e-5f));
      assertThat(Vec3.at(positions, 17 * 128 + 40).toFloats())
          .containsExactly(new float[] {-0.186685f, 0.596051f, -0.366356f}, within(2e-5f));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE", "RESIDENT"})
  void sixteenFramesLayTheSheetOnTheSphere(StepKernel kernel) {
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), DRAPE, kernel)) {
      solver.step(16 * solver.timing().stepsPerFrame());
      float[] positions = solver.positions();
      assertThat(TestScenes.particles(positions).mapToDouble(Vec3::y).average().orElseThrow())
          .isCloseTo(0.2843, within(2e-3));
      assertThat(TestScenes.particles(positions).mapToDouble(Vec3::length).min().orElseThrow())
          .isBetween(0.298, 0.3);
    }
  }

  /** Above 200, float32 rounding outgrows any useful tolerance on float64. */
  @ParameterizedTest
  @CsvSource({
    "CPU, 257, 47",
    "GPU, 257, 47",
    "CPU, 1021, 7",
    "CPU, 300, 5",
    "GPU, 1021, 7",
    "TILE, 201, 47",
    "TILE, 257, 47",
    "TILE, 513, 7",
    "RESIDENT, 257, 47",
    "RESIDENT, 511, 19"
  })
  void aLargeSheetAgreesWithThePlainKernel(StepKernel kernel, int size, int steps) {
    SceneSpec scene = TestScenes.builtIn("drape", size);
    try (SpringSolver tuned = new SpringSolver(TestDevice.get(), scene, kernel);
        SpringSolver plain = new SpringSolver(TestDevice.get(), scene, StepKernel.PLAIN)) {
      tuned.step(steps);
      plain.step(steps);
      assertThat(largestDifference(tuned.positions(), plain.positions())).isLessThan(1e-6);
      // In so few steps gravity alone adds 2e-3 m/s or more, and positions have barely changed.
      assertThat(largestDifference(tuned.velocities(), plain.velocities())).isLessThan(1.5e-3);
    }
  }

  @Test
  void aHugeSheetFallsAsAWhole() {
    SceneSpec scene = TestScenes.builtIn("drape", 4096);
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene)) {
      solver.step(5);
      // The springs' pulls cancel in the mean, if no row or column has been missed.
      assertThat(
              TestScenes.particles(solver.velocities())
                  .mapToDouble(Vec3::y)
                  .average()
                  .orElseThrow())
          .isCloseTo(-9.8 * 5 * solver.timing().step(), withinPercentage(0.01));
    }
  }

  private static double largestDifference(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> Math.abs(a[i] - b[i])).max().orElseThrow();
  }
}
