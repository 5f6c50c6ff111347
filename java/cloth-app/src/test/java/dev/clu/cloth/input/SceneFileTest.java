package dev.clu.cloth.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestScenes;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads scene files. */
class SceneFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "[cloth];widht = 1             | :2: [cloth] has no key 'widht'; the nearest is 'width'",
        "[cloth];color = 1             | :2: [cloth] has no key 'color'; the nearest is 'colour'",
        "frames = 1;[materials]        | :2: the scene has no key 'materials'; the nearest is"
            + " 'material'",
        "[[collider]];shap = 'box'     | :2: [[collider]] has no key 'shap'; the nearest is"
            + " 'shape'",
        "[[collider]];shape = 'spere'  | :2: 'shape' can't be \"spere\"; the nearest is \"sphere\"",
        ";[[collider]];shape = 'sphere' | :2: [[collider]] needs 'radius'",
        "[collider];shape = 'plane'    | :1: 'collider' must be a list of tables, each under"
            + " [[collider]]",
        "[cloth];size = 'big'          | :2: 'size' must be a whole number from 2 to 8192, but is"
            + " the text",
        "[cloth];size = 8193           | :2: 'size' must be from 2 to 8192, but is 8193",
        "[cloth];centre = [1, 2]       | :2: 'centre' must be a list of 3 numbers",
        "[cloth];colour = 'red'        | :2: 'colour' must be like",
        "[cloth];mesh = 'absent.obj'   | :2: 'mesh' can't be used: can't read absent.obj: there is"
            + " no such file",
        "[cloth];mesh = 'm.obj';size = 9 | :3: 'size' is for a sheet, and this cloth is a mesh",
        "[material];;density = -1      | :3: 'density' must be from 0.0001 to 1000, but is -1",
        "[material];stretch = nan      | :2: 'stretch' must be from 0.001 to 100000000, but is NaN",
        "[[pin]];across = [1, 0]       | :2: 'across' must give the lower end first",
        "[[collider]];shape = 'plane';normal = [0, 0, 0] | :3: 'normal' must have a direction",
        "[springs];stiffness = 1;[wind] | :3: 'wind' can't be used with [springs]",
        "version = 3;novelty = true    | :1: 'version' is newer than 2",
        "[cloth]# a\u001f b;frames = 2     | :1: ",
        "frames = 1;frames = 2         | :2: ",
        "[cloth];width = 1,5           | :2: "
      })
  void aMistakeIsRefusedWithItsFileAndLine(String lines, String message) {
    assertThatThrownBy(() -> TestScenes.parse(lines.replace(';', '\n')))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("test.toml" + message.strip());
  }

  @Test
  void aMistakeThatTripsTheParserIsStillOneMessage() {
    assertThatThrownBy(() -> TestScenes.parse("to = {0.05, # a\u0013b\nframes = 1\n"))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("test.toml");
  }

  @Test
  void whatIsPastALimitIsRefused() throws IOException {
    Path large = Files.writeString(folder.resolve("large.toml"), "#".repeat((1 << 20) + 1));
    assertThatThrownBy(() -> SceneFile.find(large.toString(), warning -> {}))
        .hasMessageEndingWith("the limit is 1 MiB");
    assertThatThrownBy(() -> TestScenes.parse("[[collider]]\nshape = 'plane'\n".repeat(33)))
        .hasMessageEndingWith("the limit is 32");
    assertThatThrownBy(() -> TestScenes.parse("frames = " + "[".repeat(200_000)))
        .isInstanceOf(Failure.class);
    assertThatThrownBy(
            () -> TestScenes.start(TestScenes.parse("[material]\ndamping = 1\nstretch = 1e8")))
        .hasMessageContaining("the limit is a million");
  }

  @Test
  void aSheetHasSquareCellsAndItsPinsAtAnySize() {
    SceneFile flag = SceneFile.find("FLAG", warning -> {});
    Sheet sheet = (Sheet) flag.scene(31).shape();
    assertThat(List.of(sheet.columns(), sheet.rows(), sheet.pins().size()))
        .containsExactly(31, 21, 21);
    assertThat(sheet.start(0).distanceTo(new Vec3(-0.45, 1.35, 0))).isLessThan(1e-12);
    assertThat(sheet.start(31 * 21 - 1).distanceTo(new Vec3(0.45, 0.75, 0))).isLessThan(1e-12);
  }

  @Test
  void aMeshIsFoundBesideItsSceneAndPlacedAsAsked() throws IOException {
    Files.writeString(
        folder.resolve("m.obj"), "v 0 0 0\nv 100 0 0\nv 0 0 50\nv 100 0 0\nf 1 4 3\n");
    Path file =
        Files.writeString(
            folder.resolve("s.toml"),
            "\ufeff[cloth]\r\n"
                + "mesh = 'm.obj'\r\n"
                + "scale = 0.01\r\n"
                + "rotation = [90, 0, 0]\r\n"
                + "centre = [0, 2, 0]\r\n"
                + "[[pin]]\r\n"
                + "vertices = [4]");
    Shape shape = SceneFile.find(file.toString(), warning -> {}).scene(null).shape();
    assertThat(shape.start(shape.pins().get(0)).distanceTo(new Vec3(0.5, 2.25, 0)))
        .isLessThan(1e-6);
  }

  @Test
  void aDroppedMeshIsMovedOnlyIfItWouldMissTheColliders() throws IOException {
    List<String> warnings = new ArrayList<>();
    SceneFile ball = SceneFile.find("ball", warnings::add);
    Path above = Files.writeString(folder.resolve("a.obj"), "v -1 1 -1\nv 1 1 0\nv 0 1 1\nf 1 2 3");
    assertThat(ball.withMesh(above).scene(null).shape().start(0)).isEqualTo(new Vec3(-1, 1, -1));
    assertThat(warnings).isEmpty();

    Path millimetres =
        Files.writeString(folder.resolve("b.obj"), "v 900 0 0\nv 1700 0 0\nv 900 0 800\nf 1 2 3");
    Bounds bounds = ball.withMesh(millimetres).scene(null).shape().bounds();
    assertThat(bounds.min().distanceTo(new Vec3(-0.5, 0.58, -0.5))).isLessThan(1e-6);
    assertThat(warnings)
        .containsExactly(millimetres + " is 800 units across, so it was scaled to 1 m");
  }

  @Test
  void drapeHasItsFixedStepFrom128AndNoneBelow() {
    for (int size : new int[] {128, 129, 132, 1000, 8192}) {
      Timing timing = TestScenes.builtIn("drape", size).fixedTiming();
      assertThat(timing.step()).isCloseTo(0.04 / size, withinPercentage(1e-10));
      assertThat(timing.stepsPerFrame()).isEqualTo(5 * size / 12);
    }
    assertThat(TestScenes.builtIn("drape", 127).fixedTiming()).isNull();
  }
}
