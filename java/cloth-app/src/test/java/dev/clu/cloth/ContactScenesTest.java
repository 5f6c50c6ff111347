package dev.clu.cloth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Seam;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.simulation.Crossings;
import dev.clu.cloth.solver.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Scene files whose cloth meets itself, or is sewn. */
@Timeout(300)
class ContactScenesTest {
  private static final String TWO_TRIANGLES =
      "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 0 1 1\nv 9 9 9\nf 1 2 3\nf 4 5 6\n";

  @TempDir Path folder;

  /** Plays a scene of one cloth to its end, and returns where the vertices are then. */
  private static List<Vec3> playUncrossed(SceneSpec scene) {
    try (Run run = Run.start(TestDevice.get(), scene)) {
      while (run.frame() < scene.frames()) {
        run.step(run.stepsLeftInFrame());
        Crossings crossings = new Crossings();
        crossings.add(scene.script().start().cloths().get(0), run.positions());
        assertThat(crossings.count()).as("crossings in frame %d", run.frame()).isZero();
      }
      assertThat(run.takeWarnings()).isEmpty();
      return TestScenes.particles(run.positions()).toList();
    }
  }

  @Test
  void theDefaultSceneNeverCrosses() {
    assertThat(playUncrossed(SceneFile.find("ball", warning -> {}).scene(null)))
        .anyMatch(p -> p.y() < 0.01);
  }

  @Test
  void twoLayersThatStart10MillimetresApartNeverCross() throws IOException {
    String lower = TestScenes.gridObj(28, 28, (i, j) -> new Vec3(i / 30.0, 0, j / 30.0));
    String upper =
        Pattern.compile("(?m)(?<=^f.{0,20} )\\d+")
            .matcher(
                TestScenes.gridObj(
                    28, 28, (i, j) -> new Vec3(i / 30.0 + 0.011, 0.01, j / 30.0 + 0.007)))
            .replaceAll(index -> String.valueOf(Integer.parseInt(index.group()) + 28 * 28));
    Files.writeString(folder.resolve("layers.obj"), lower + upper);
    String text =
        """
        version = 2
        frames = 100
        cloth = {mesh = 'layers.obj', centre = [0, 0.6, 0], self_collision = true}
        collider = [{shape = 'sphere', centre = [0, 0.24, 0], radius = 0.24}, {shape = 'plane'}]
        """;
    assertThat(playUncrossed(TestScenes.parse(text, folder))).hasSize(2 * 28 * 28);
  }

  @Test
  @Tag("long")
  void aTableclothNeverCrossesAndCoversTheCorners() {
    SceneSpec scene =
        TestScenes.parse(
            """
            version = 2
            frames = 240
            cloth = {width = 1.4, size = 64, centre = [0, 0.8, 0], ripple = 0.004, self_collision = true}
            collider = [
              {shape = 'box', centre = [0, 0.73, 0], size = [0.8, 0.04, 0.8]},
              {shape = 'capsule', from = [0, 0, 0], to = [0, 0.68, 0], radius = 0.04},
              {shape = 'plane'}]
            """);
    List<Vec3> end = playUncrossed(scene);
    // The table's top is a cloth too, for the counter.
    Crossings crossings = new Crossings();
    crossings.add(scene.script().start().cloths().get(0), Vec3.pack(end.size(), end::get));
    Cloth top =
        Cloth.sheet(
            new Vec3(-0.4, 0.75, -0.4), Vec3.X.times(0.8), Vec3.Z.times(0.8), 2, 2, Fabric.COTTON);
    crossings.add(top, Vec3.pack(4, top.rest()::vertex));
    assertThat(crossings.count()).isZero();
    assertThat(Bounds.of(end.stream()).max().y()).isBetween(0.751, 0.79);
  }

  @Test
  @Tag("long")
  void theDressIsSewnAndStaysOnTheFigure() {
    SceneSpec scene = SceneFile.find("dress", warning -> {}).scene(null);
    List<Vec3> end = playUncrossed(scene);
    Seam seam = scene.script().start().seams().get(0);
    assertThat(seam.firstVertices()).hasSizeGreaterThan(50);
    DoubleSummaryStatistics stitches =
        IntStream.range(0, seam.firstVertices().size())
            .mapToDouble(
                i ->
                    end.get(seam.firstVertices().get(i))
                        .distanceTo(end.get(seam.secondVertices().get(i))))
            .summaryStatistics();
    assertThat(stitches.getAverage()).isLessThan(0.003);
    assertThat(stitches.getMax()).isLessThan(0.01);
    Bounds dress = Bounds.of(end.stream());
    assertThat(dress.max().y()).isBetween(1.4, 1.55);
    assertThat(Math.hypot(dress.centre().x(), dress.centre().z())).isGreaterThan(0.9);
  }

  private SceneSpec withLines(String lines, int version) throws IOException {
    Files.writeString(folder.resolve("two.obj"), TWO_TRIANGLES + lines);
    return TestScenes.parse("version = " + version + "\ncloth.mesh = 'two.obj'", folder);
  }

  @Test
  void onlyLooseEdgesBetweenFacesAreStitches() throws IOException {
    Seam seam =
        withLines("l 2 1 4\nl 2/1 -3/2\nl 5 2\nl 3 7\nl 3 3\nl 6", 2)
            .script()
            .start()
            .seams()
            .get(0);
    assertThat(seam.firstVertices()).containsExactly(0, 4);
    assertThat(seam.secondVertices()).containsExactly(3, 1);
  }

  @Test
  void aLineToNowhereIsRefusedOnlyInVersion2() throws IOException {
    for (String line : List.of("l 1 8", "l 1 x", "l 0 1", "l 1 -8", "l 1 4.5")) {
      assertThat(withLines(line, 1).particles()).isEqualTo(6);
      assertThatThrownBy(() -> withLines(line, 2)).hasMessageContaining("'l' line names a vertex");
    }
  }

  @Test
  void theCommandSaysOnceWhereAStartCrosses() throws IOException {
    Path scene =
        Files.writeString(
            folder.resolve("x.toml"),
            """
            version = 2
            cloth = [{name = 'a', size = 4, self_collision = true}, {name = 'b', size = 4, rotation = [40, 10, 0]}]
            """);
    Outcome outcome = Outcome.of(scene, "--frames", 3, "--export", folder.resolve("x.pc2"));
    assertThat(outcome.err().lines())
        .satisfiesExactly(
            first ->
                assertThat(first)
                    .startsWith("cloth: warning: a crosses or touches cloth at the start, at [-0."),
            second -> assertThat(second).startsWith("cloth: warning: b crosses"));
    assertThat(outcome.out()).contains("Frame 3");
  }
}
