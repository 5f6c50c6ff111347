package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of collider stops cloth where it should. */
class CollidersTest {
  @TempDir Path folder;

  /** The middle particle of a loose sheet falls at up to 20 m/s on a top that is at y = 0.2. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "shape = 'sphere', radius = 0.2",
        "shape = 'capsule', from = [-1, 0.1, 0], to = [1, 0.1, 0], radius = 0.1",
        "shape = 'box', centre = [0, -0.1, 0], size = [0.6, 1, 1], rotation = [20, 0, 90]",
        "shape = 'plane', point = [5, 0.2, 5], normal = [0, 3, 0]",
        "shape = 'mesh', mesh = 'plate.obj'"
      })
  void aParticleComesToRestAtBothThicknesses(String collider) throws IOException {
    Files.writeString(
        folder.resolve("plate.obj"),
        TestScenes.gridObj(2, 2, (i, j) -> new Vec3(i - 0.5, 0.2, j - 0.5)));
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 3, width = 0.002, thickness = 0.02, velocity = [0, -20, 0]}\n"
                + "material = {stretch = 0.001, shear = 0, bend = 0}\n"
                + "collider = [{thickness = 0.03, "
                + collider
                + "}]",
            folder);
    assertThat(Vec3.at(TestScenes.run(scene, 10), 4).distanceTo(new Vec3(0, 0.24, 0)))
        .isLessThan(2e-4);
  }

  /** Each is far thinner than the 3 cm between particles, and lies between two rows. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "shape = 'capsule', from = [-2, 0, 0], to = [2, 0, 0], radius = 0.001",
        "shape = 'box', size = [4, 0.5, 0.0001], centre = [0, -0.25, 0]",
        "shape = 'box', size = [4, 0.0001, 4]",
        "shape = 'mesh', mesh = 'plate.obj'"
      })
  void fastClothDoesNotPassAThinCollider(String collider) throws IOException {
    Files.writeString(
        folder.resolve("plate.obj"),
        TestScenes.gridObj(2, 2, (i, j) -> new Vec3(2 * i - 1, 0, 2 * j - 1)));
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 32, centre = [0, 0.2, 0], velocity = [0, -8, 0]}\n"
                + "material.preset = 'denim'\n"
                + "collider = [{"
                + collider
                + "}]",
            folder);
    assertThat(Vec3.at(TestScenes.run(scene, 30), 16 * 32 + 16).y()).isGreaterThan(-0.03);
  }

  @Test
  void aSheetOnATiltedPlaneStaysPut() {
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 16, centre = [0, 0.003, 0], rotation = [20, 0, 0]}\n"
                + "world.drag = 0\n"
                + "collider = [{shape = 'plane', normal = [0, 0.9396926, 0.3420201], friction ="
                + " 0.5}]");
    assertThat(TestScenes.run(scene, 600))
        .containsExactly(TestScenes.run(scene, 30), within(1e-6f));
  }

  @Test
  void aSheetComesToRestOnAClosedMeshWithNoParticleInside() throws IOException {
    Files.writeString(folder.resolve("ring.obj"), TestScenes.torusObj(0.25, 0.1));
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 40, centre = [0.03, 0.3, 0]}\n"
                + "world.drag = 5\n"
                + "collider = [{shape = 'mesh', mesh = 'ring.obj'}]",
            folder);
    try (SpringSolver solver = TestScenes.start(scene)) {
      solver.step(200 * solver.timing().stepsPerFrame());
      assertThat(TestScenes.particles(solver.velocities())).allMatch(v -> v.length() < 0.02);
      assertThat(
              TestScenes.particles(solver.positions())
                  .mapToDouble(p -> Math.hypot(Math.hypot(p.x(), p.z()) - 0.25, p.y()))
                  .min()
                  .orElseThrow())
          .isBetween(0.1, 0.12);
    }
  }

  @Test
  void clothThatStartsJustInsideAClosedMeshIsPushedOut() throws IOException {
    Files.writeString(folder.resolve("ring.obj"), TestScenes.torusObj(0.25, 0.1));
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {size = 4, width = 0.02, centre = [0.25, 0.09, 0]}\n"
                + "collider = [{shape = 'mesh', mesh = 'ring.obj'}]",
            folder);
    assertThat(TestScenes.particles(TestScenes.run(scene, 20))).allMatch(p -> p.y() > 0.1);
  }

  @ParameterizedTest
  @CsvSource({
    "ball, 2",
    "ball, 5",
    "ball, 48",
    "hang, 2",
    "hang, 33",
    "tablecloth, 20",
    "flag, 16"
  })
  void aBuiltInSceneStaysOnItsFloorAtAnySize(String name, int size) {
    try (Run run = Run.start(TestDevice.get(), TestScenes.builtIn(name, size))) {
      run.step(120 * run.timing().stepsPerFrame());
      assertThat(TestScenes.particles(run.positions())).allMatch(p -> p.y() > 0 && p.length() < 3);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 16, 64})
  void aCoarseDrapeIsStable(int size) {
    assertThat(TestScenes.particles(TestScenes.run(TestScenes.builtIn("drape", size), 40)))
        .allMatch(p -> p.length() < 3);
  }
}
