package dev.clu.cloth.scene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.scene.Sheet.Pin;
import dev.clu.cloth.scene.World.Sphere;
import dev.clu.cloth.solver.Solver;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The step that scenes get, and what the built-in ones come to. */
class SceneTest {
  @Test
  void twelveEqualSpringsGiveTheKnownStabilityBound() {
    double step = TestScenes.equalSprings(0.01, 1e6, 80).stableStep();
    assertThat(4 / (step * step * 1e6 + 2 * step * 80)).isCloseTo(49.0 / 3, within(0.01));
  }

  @Test
  void drapeHasItsFixedStepFrom128AndAStableOneBelow() {
    assertThat(BuiltInScene.DRAPE.withSize(128).timing()).isEqualTo(new Timing(0.04 / 128, 53));
    Scene small = BuiltInScene.DRAPE.withSize(127);
    assertThat(small.timing().step()).isLessThan(small.material().stableStep());
    assertThat(small.timing().frameSeconds()).isCloseTo(1.0 / 60, within(1e-12));
  }

  @ParameterizedTest
  @CsvSource({"BALL, 2", "BALL, 5", "BALL, 96", "HANG, 2", "HANG, 33"})
  void aSheetSettlesOutsideItsColliders(BuiltInScene builtIn, int size) {
    Scene scene = builtIn.withSize(size);
    Sphere ball = Objects.requireNonNull(scene.world().sphere());
    try (Solver solver = new Solver(TestDevice.get(), scene)) {
      solver.step(builtIn.defaultFrames() * scene.timing().stepsPerFrame());
      assertThat(TestScenes.particles(solver.positions()))
          .allMatch(p -> p.y() > -1e-4, "above the floor")
          .allMatch(
              p -> p.minus(ball.centre()).length() > ball.radius() - 1e-4, "outside the ball");
      assertThat(TestScenes.particles(solver.velocities())).allMatch(v -> v.length() < 0.2, "slow");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 16, 64})
  void aCoarseDrapeIsStable(int size) {
    Scene scene = BuiltInScene.DRAPE.withSize(size);
    try (Solver solver = new Solver(TestDevice.get(), scene)) {
      solver.step(60 * scene.timing().stepsPerFrame());
      assertThat(TestScenes.particles(solver.velocities()))
          .allMatch(v -> v.length() < 9.8, "slower than a second of free fall");
    }
  }

  @Test
  void aSheetRefusesAnImpossibleSizeOrPin() {
    assertThatThrownBy(() -> BuiltInScene.BALL.withSize(1))
        .hasMessage("the size must be from 2 to 4096, but is 1");
    assertThatThrownBy(() -> TestScenes.level(4, 1, Vec3.ZERO, new Pin(0, 4)))
        .hasMessageContaining("is not on a sheet of size 4");
  }
}
