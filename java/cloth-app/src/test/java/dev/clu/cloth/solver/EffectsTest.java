package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Timing;
import java.util.DoubleSummaryStatistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Wind, self-collision, tearing, grabbing, and the check for a state that has blown up. */
class EffectsTest {
  /** Drag balances weight at v² = 2 · density · g / (air's density · coefficient). */
  @Test
  void aLevelSheetFallsAtItsTerminalSpeed() {
    try (SpringSolver solver =
        TestScenes.start(TestScenes.parse("cloth.size = 8\n[wind]\ndrag = 1"))) {
      solver.step(90 * solver.timing().stepsPerFrame());
      assertThat(Vec3.at(solver.velocities(), 27).y())
          .isCloseTo(-Math.sqrt(2 * 0.15 * 9.8 / (1.2 * 1.02)), withinPercentage(1.5));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-20, 20})
  void liftPushesATiltedSheetAcrossTheWind(int degrees) {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 8, rotation = [0, 0, %d]}\nworld.gravity = [0, 0, 0]\nwind = {velocity = [1, 0, 0], gusts = 0, drag = 0, lift = 1}"
                .formatted(degrees));
    try (SpringSolver solver = TestScenes.start(scene)) {
      solver.step(solver.stepsLeftInFrame());
      double angle = Math.toRadians(degrees);
      double expected = -1.2 / (2 * 0.15) * Math.sin(angle) * Math.cos(angle) * Timing.FRAME;
      assertThat(Vec3.at(solver.velocities(), 27).y()).isCloseTo(expected, withinPercentage(8));
    }
  }

  @Test
  void gustsChangeTheWindAroundItsMean() {
    try (SpringSolver solver =
        TestScenes.start(
            TestScenes.parse(
                "cloth = {size = 2, width = 0.1, rotation = [0, 0, 90]}\n"
                    + "material = {density = 0.002, stretch = 1, bend = 0}\n"
                    + "world.gravity = [0, 0, 0]\n"
                    + "wind = {velocity = [0.5, 0, 0], gusts = 0.5}"))) {
      solver.step(30 * solver.timing().stepsPerFrame());
      DoubleSummaryStatistics speeds = new DoubleSummaryStatistics();
      for (int sample = 0; sample < 60; sample++) {
        solver.step(15 * solver.timing().stepsPerFrame());
        speeds.accept(solver.velocities()[0]);
      }
      assertThat(speeds.getAverage()).isCloseTo(0.5, within(0.1));
      assertThat(speeds.getMax() - speeds.getMin()).isBetween(0.2, 0.6);
    }
  }

  @Test
  void aLightFlagSurvivesAHurricane() {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 24, rotation = [90, 0, 0]}\n"
                + "material.preset = 'silk'\n"
                + "pin = [{across = [0, 0]}]\n"
                + "wind = {velocity = [100, 0, 10], gusts = 1}");
    try (SpringSolver solver = TestScenes.start(scene)) {
      solver.step(60 * solver.timing().stepsPerFrame());
      assertThat(TestScenes.particles(solver.velocities())).allMatch(v -> v.length() < 1000);
    }
  }

  /** Returns the least distance between particles that no spring joins. */
  private static double closestStrangers(float[] positions, Sheet sheet) {
    double closest = Double.POSITIVE_INFINITY;
    int columns = sheet.columns();
    for (int a = 0; a < sheet.particles(); a++) {
      for (int b = 0; b < a; b++) {
        if (Math.abs(a % columns - b % columns) > 1 || a / columns - b / columns > 1) {
          closest = Math.min(closest, Vec3.at(positions, a).distanceTo(Vec3.at(positions, b)));
        }
      }
    }
    return closest;
  }

  @Test
  void theRibbonPilesUpWithItsLayersApart() {
    SceneSpec scene = TestScenes.springs("ribbon", null);
    assertThat(scene.cloth().layerThickness()).isEqualTo(scene.cloth().thickness());
    try (SpringSolver solver = TestScenes.start(scene)) {
      double closest = Double.POSITIVE_INFINITY;
      while (solver.frame() < 160) {
        solver.step(10 * solver.timing().stepsPerFrame());
        closest = Math.min(closest, closestStrangers(solver.positions(), (Sheet) scene.shape()));
      }
      assertThat(closest / scene.cloth().thickness()).isBetween(0.8, 1.0);
      Bounds pile = Bounds.of(TestScenes.particles(solver.positions()));
      assertThat(pile.longestSide()).isLessThan(1);
      assertThat(pile.max().y()).isBetween(4 * scene.cloth().thickness(), 0.3);
    }
  }

  /**
   * In a heap, a particle has several contacts, which work-items list in a different order each
   * time.
   */
  @Test
  void aHeapGivesTheSameBitsTwice() {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 40, centre = [0, 0.55, 0], rotation = [88, 0, 20], self_collision ="
                + " true}\n"
                + "collider = [{shape = 'plane'}]");
    assertThat(TestScenes.run(scene, 50)).isEqualTo(TestScenes.run(scene, 50));
  }

  @Test
  void everyEffectTogetherGivesTheSameBitsTwice() {
    String text =
        TestScenes.springsText("curtain")
            .replace("size = 96", "size = 32\nself_collision = true")
            .replace("build_up = 1.5", "");
    try (SpringSolver solver = TestScenes.start(TestScenes.parse(text))) {
      solver.step(60 * solver.timing().stepsPerFrame() + 1);
      solver.requireFinite();
      float[] first = solver.positions();
      solver.reset();
      assertThat(solver.positions()).as("the start").isNotEqualTo(first);
      solver.step(60 * solver.timing().stepsPerFrame() + 1);
      assertThat(solver.positions()).isEqualTo(first);
    }
  }

  /** Hanging, its top threads are stretched by 3%, and by up to twice that as it bounces. */
  @ParameterizedTest
  @CsvSource({"CPU, 0.1, false", "CPU, 0.02, true", "GPU, 0.1, false", "GPU, 0.02, true"})
  void aSheetTearsOffOnlyIfItsThreadsAreTooWeak(StepKernel kernel, double tear, boolean falls) {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 19, rotation = [90, 0, 0], tear = "
                + tear
                + "}\npin = [{down = [0, 0]}]");
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene, kernel)) {
      solver.step(60 * solver.timing().stepsPerFrame());
      assertThat(Vec3.at(solver.positions(), 19 * 19 - 1).y() < 0).isEqualTo(falls);
      assertThat(Vec3.at(solver.positions(), 0).y()).isEqualTo(1.5);
    }
  }

  @Test
  void theHandCarriesTheClothUntilItLetsGo() {
    try (SpringSolver solver =
        TestScenes.start(
            TestScenes.parse(
                "cloth = {size = 33, centre = [0, 0.01, 0]}\ncollider = [{shape = 'plane'}]"))) {
      solver.grab(new Vec3(0, 0.01, 0));
      solver.pullTo(new Vec3(0.2, 0.5, 0));
      solver.step(60 * solver.timing().stepsPerFrame());
      assertThat(Vec3.at(solver.positions(), 544).distanceTo(new Vec3(0.2, 0.5, 0)))
          .isLessThan(0.05);
      solver.releaseGrab();
      solver.step(60 * solver.timing().stepsPerFrame());
      assertThat(Vec3.at(solver.positions(), 544).y()).isLessThan(0.2);
    }
  }
}
