package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Any mesh as cloth. */
class MeshTest {
  @TempDir Path folder;

  private SceneSpec scene(String obj, String more) throws IOException {
    Files.writeString(folder.resolve("m.obj"), obj);
    return TestScenes.parse("cloth.mesh = 'm.obj'\n" + more, folder);
  }

  /** A square whose top and bottom rows are pinned, with its lines spaced by {@code grading}. */
  private SceneSpec hammock(int size, DoubleUnaryOperator grading) throws IOException {
    String obj =
        TestScenes.gridObj(
            size,
            size,
            (i, j) ->
                new Vec3(
                    grading.applyAsDouble(i / (size - 1.0)),
                    1,
                    grading.applyAsDouble(j / (size - 1.0))));
    String ends =
        IntStream.rangeClosed(1, size)
            .mapToObj(i -> i + ", " + (size * size + 1 - i))
            .collect(Collectors.joining(", "));
    return scene(obj, "world.drag = 12\npin = [{vertices = [" + ends + "]}]");
  }

  private static double sag(SceneSpec scene) {
    return 1 - Bounds.of(TestScenes.particles(TestScenes.run(scene, 70))).min().y();
  }

  @Test
  void aMeshOfSquaresSagsAsTheSheetDoes() throws IOException {
    SceneSpec sheet =
        TestScenes.parse(
            "cloth.size = 24\nworld.drag = 12\npin = [{down = [0, 0]}, {down = [1, 1]}]");
    assertThat(sag(hammock(24, t -> t))).isCloseTo(sag(sheet), withinPercentage(3));
  }

  /**
   * Its cells are from 0.08 mm to 12 cm across, and many are slivers. The smallest would need 1,000
   * times the steps.
   */
  @Test
  void aBadlyGradedMeshTakesFewMoreStepsAndSagsAlike() throws IOException {
    SceneSpec even = hammock(24, t -> t);
    SceneSpec graded = hammock(24, t -> t * t * t);
    try (SpringSolver evenSolver = TestScenes.start(even);
        SpringSolver gradedSolver = TestScenes.start(graded)) {
      assertThat(gradedSolver.timing().stepsPerFrame())
          .isLessThan(12 * evenSolver.timing().stepsPerFrame());
    }
    assertThat(sag(graded)).isCloseTo(sag(even), withinPercentage(10));
  }

  @Test
  void aCurvedMeshIsAtRestInItsOwnShape() throws IOException {
    SceneSpec scene = scene(TestScenes.torusObj(0.3, 0.1), "world.gravity = [0, 0, 0]");
    assertThat(TestScenes.run(scene, 30)).containsExactly(TestScenes.run(scene, 0), within(1e-4f));
  }

  @Test
  void aClosedMeshCrumplesOnTheFloorWithEveryEffect() throws IOException {
    SceneSpec scene =
        scene(
            TestScenes.torusObj(0.3, 0.1),
            "cloth.centre = [0, 0.5, 0]\n"
                + "cloth.rotation = [70, 0, 0]\n"
                + "cloth.self_collision = true\n"
                + "cloth.tear = 1\n"
                + "wind.velocity = [0.3, 0, 0]\n"
                + "collider = [{shape = 'plane'}]");
    Bounds bounds = Bounds.of(TestScenes.particles(TestScenes.run(scene, 120)));
    assertThat(bounds.min().y()).isCloseTo(0.002, within(1e-4));
    assertThat(bounds.max().y()).isBetween(0.02, 0.3);
  }

  @ParameterizedTest
  @CsvSource({"1, false", "0.02, true"})
  void aMeshTearsOffOnlyIfItsThreadsAreTooWeak(double tear, boolean falls) throws IOException {
    SceneSpec scene =
        scene(
            TestScenes.gridObj(9, 9, (i, j) -> new Vec3(i / 8.0, 1 - j / 8.0, 0)),
            "cloth.tear = " + tear + "\npin = [{vertices = [1, 9]}]");
    assertThat(Vec3.at(TestScenes.run(scene, 90), 80).y() < -1).isEqualTo(falls);
  }
}
