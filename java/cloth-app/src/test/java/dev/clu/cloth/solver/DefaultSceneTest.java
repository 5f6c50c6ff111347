package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code cloth ball} does on this driver, and the same scene on springs. */
@Timeout(120)
class DefaultSceneTest {
  private static final SceneSpec BALL = TestScenes.springs("ball", 33);
  private static final Vec3 CENTRE = new Vec3(0, 0.24, 0);
  private static final double RADIUS = 0.24;
  private static final int CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT = 0x103A;

  @Test
  void theVectorKernelIsChosenOnlyForACpuWithVectors() {
    Device device = TestDevice.get();
    long width = device.info().getInfoLong(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    assertThat(StepKernel.tunedFor(device, BALL.shape()) == StepKernel.CPU)
        .isEqualTo(device.isCpu() && width > 1);
  }

  @Test
  void theChosenKernelAgreesWithTheReference() {
    try (SpringSolver solver = TestScenes.start(BALL)) {
      Reference reference = new Reference(BALL, solver.timing().step());
      solver.step(13);
      reference.step(13);
      assertThat(reference.worstError(solver.positions())).isLessThan(5e-6);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void theClothComesToLieOnTheBallAndIsDrawnThere(boolean isWoven) {
    try (Run solver = Run.start(TestDevice.get(), isWoven ? TestScenes.builtIn("ball", 17) : BALL);
        Renderer renderer = Renderer.of(solver)) {
      solver.step(60 * solver.timing().stepsPerFrame());
      solver.requireFinite();
      assertThat(TestScenes.particles(solver.positions()))
          .allMatch(p -> p.y() > 0 && p.minus(CENTRE).length() > RADIUS, "outside the colliders")
          .anyMatch(p -> p.y() > 2 * RADIUS, "on top of the ball")
          .anyMatch(p -> p.y() < RADIUS, "hanging down");

      Picture picture = renderer.draw(Camera.of(BALL.view()), new Viewport(160, 120, 1));
      assertThat(redness(picture, 80, 50)).as("the tartan").isGreaterThan(20);
      assertThat(redness(picture, 10, 10)).as("the backdrop").isBetween(-15, 15);
    }
  }

  /** Returns by how much red exceeds green, on average, around a pixel. */
  private static int redness(Picture picture, int x, int y) {
    int sum = 0;
    for (int i = 0; i < 400; i++) {
      int rgb = picture.pixel(x - 10 + i % 20, y - 10 + i / 20);
      sum += (rgb >> 16 & 0xff) - (rgb >> 8 & 0xff);
    }
    return sum / 400;
  }
}
