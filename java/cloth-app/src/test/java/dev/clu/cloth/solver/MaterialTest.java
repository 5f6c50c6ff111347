package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.VibrationMode;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.SpringFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A material behaves as its numbers say, at any resolution and as a sheet or a mesh. */
class MaterialTest {
  private static final SpringFabric COTTON = SpringFabric.Preset.COTTON.fabric();

  @TempDir Path folder;

  private static double drop(SceneSpec scene, int frames) {
    return 1
        - TestScenes.particles(TestScenes.run(scene, frames))
            .mapToDouble(Vec3::y)
            .min()
            .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(strings = {"silk", "denim"})
  void aHammockSagsAlikeAt32And128(String preset) {
    String scene =
        "material.preset = '%s'\n"
            + "world.drag = 12\n"
            + "cloth.size = %d\n"
            + "pin = [{down = [0, 0]}, {down = [1, 1]}]";
    double coarse = drop(TestScenes.parse(scene.formatted(preset, 32)), 70);
    assertThat(drop(TestScenes.parse(scene.formatted(preset, 128)), 70))
        .isGreaterThan(0.05)
        .isCloseTo(coarse, withinPercentage(2));
  }

  /** A bar of length L lengthens by density · g · L² / (2 · stretch). */
  @Test
  void aHangingSheetStretchesUnderItsWeight() {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 64, rotation = [90, 0, 0]}\nworld.drag = 30\npin = [{down = [0, 0]}]");
    assertThat(drop(scene, 60) - 0.5)
        .isCloseTo(COTTON.density() * 9.8 / (2 * COTTON.stretch()), withinPercentage(5));
  }

  /** A beam of length L between two supports sags by 5 · density · g · L⁴ / (384 · bend). */
  @ParameterizedTest
  @CsvSource({"16, false", "48, false", "24, true"})
  void aStiffStripBendsAsABeamDoes(int size, boolean asMesh) throws IOException {
    double spacing = 0.1 / (size - 1);
    Files.writeString(
        folder.resolve("strip.obj"),
        TestScenes.gridObj(size, size, (i, j) -> new Vec3(i * spacing, 0, j * spacing)));
    String ends =
        IntStream.rangeClosed(1, size)
            .mapToObj(i -> i + ", " + (size * size + 1 - i))
            .collect(Collectors.joining(", "));
    String shape =
        asMesh
            ? "cloth.mesh = 'strip.obj'\npin = [{vertices = [" + ends + "]}]"
            : "cloth = {centre = [0, 0, 0], width = 0.1, size = "
                + size
                + "}\npin = [{down = [0, 0]}, {down = [1, 1]}]";
    // So slight a sag stretches nothing, and float32 resolves it near y = 0.
    SceneSpec scene =
        TestScenes.parse(
            shape
                + "\n"
                + "world = {drag = 60, gravity = [0, -1, 0]}\n"
                + "material = {bend = 4e-4, stretch = 300, damping = 2e-5}",
            folder);
    double sag = 5 * COTTON.density() * 1e-4 / (384 * 4e-4);
    assertThat(drop(scene, 25) - 1).isCloseTo(sag, withinPercentage(10));
  }

  @Test
  void twelveEqualSpringsGiveTheKnownStabilityBound() {
    VibrationMode mode = TestScenes.equalSprings(0.1, 1e4, 5).stiffestMode();
    assertThat(mode.stiffness() / 1e4).isCloseTo(16.3, within(0.05));
    double step = mode.stableStep(1);
    assertThat(step * step * mode.stiffness() + 2 * step * mode.damping())
        .isCloseTo(4, within(1e-9));
  }

  /** For a flat sheet the eigenvalue is about 10.1, so its step may be longer than that bound. */
  @ParameterizedTest
  @CsvSource({"0.97, true", "1.03, false"})
  void aFlatSheetIsStableUpToItsBoundAndNoFurther(double share, boolean isStable) {
    Random random = new Random(1);
    double[] shakes = random.doubles(2 * 40 * 40, -1e-5, 1e-5).toArray();
    Sheet sheet =
        TestScenes.sheet(
            40,
            (i, j) ->
                new Vec3(
                    0.1 * i + shakes[2 * (40 * j + i)], 0, 0.1 * j + shakes[2 * (40 * j + i) + 1]));
    double step = share * new VibrationMode(10.1 * 1e4, 10.1 * 5).stableStep(1);
    try (SpringSolver solver =
        TestScenes.start(
            TestScenes.of(
                sheet, TestScenes.equalSprings(0.1, 1e4, 5), TestScenes.world(Vec3.ZERO), step))) {
      solver.step(200);
      assertThat(TestScenes.particles(solver.velocities()).allMatch(v -> v.length() < 0.01))
          .isEqualTo(isStable);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "density = 0.001",
        "stretch = 1e5\nshear = 1e4",
        "bend = 1",
        "damping = 0.02",
        "damping = 0"
      })
  void anExtremeMaterialIsStable(String material) {
    String text =
        TestScenes.springsText("hang").replace("size = 96", "size = 12")
            + "[material]\n"
            + material;
    assertThat(TestScenes.particles(TestScenes.run(TestScenes.parse(text), 60)))
        .allMatch(p -> p.length() < 2);
  }

  @Test
  void aChangeOfMaterialKeepsTheStateAndTakesEffect() {
    try (SpringSolver solver =
        TestScenes.start(
            TestScenes.parse(
                "cloth.size = 16\nworld.drag = 12\npin = [{down = [0, 0]}, {down = [1, 1]}]"))) {
      solver.step(60 * solver.timing().stepsPerFrame());
      float[] soft = solver.positions();
      solver.change(
          new SpringFabric(
              COTTON.density(),
              8 * COTTON.stretch(),
              8 * COTTON.shear(),
              COTTON.bend(),
              COTTON.damping()),
          null);
      assertThat(solver.positions()).isEqualTo(soft);
      assertThat(solver.frame()).isEqualTo(60);
      solver.step(60 * solver.timing().stepsPerFrame());
      // A hammock's sag goes with the cube root of its load over its stiffness.
      assertThat(1 - Vec3.at(solver.positions(), 136).y())
          .isCloseTo((1 - Vec3.at(soft, 136).y()) / 2, withinPercentage(5));
    }
  }
}
