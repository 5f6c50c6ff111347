package dev.clu.cloth;

import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.solver.Run;
import dev.clu.cloth.solver.SpringSolver;
import dev.clu.cloth.solver.StepKernel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Launches every kernel with every feature, on cases that are small enough for Oclgrind. */
public final class EveryKernel {
  private static final String TETRAHEDRON =
      "v 0 .9 0\nv .3 .9 0\nv 0 .9 .3\nv 0 1.2 0\nf 1 2 3\nf 1 2 4\nf 1 3 4\nf 2 3 4\n";

  private static final String FEATURES =
      """
      cloth.self_collision = true
      cloth.tear = 0.01
      wind.velocity = [3, 0, 0]
      collider = [
        {shape = 'plane'}, {shape = 'mesh', mesh = 't.obj'}, {shape = 'sphere', radius = 0.1},
        {shape = 'box', size = [0.1, 0.1, 0.1]},
        {shape = 'capsule', from = [0, 0, 0], to = [0, 1, 0], radius = 0.01}]
      """;

  private static final String COLLISION =
      """
      version = 2
      cloth = [
        {size = 3, self_collision = true, velocity = [0, 300, 0]},
        {size = 4, centre = [0, 1.01, 0], rotation = [0, 20, 0], velocity = [0, -300, 0]},
        {size = 3, centre = [5, 0, 0]}, {size = 3, centre = [5, 0, 0], rotation = [30, 10, 0]}]
      """;

  private EveryKernel() {}

  /** Writes a mesh in the current folder. */
  public static void main(String[] args) throws IOException {
    Files.writeString(Path.of("t.obj"), TETRAHEDRON);
    for (StepKernel kernel : StepKernel.values()) {
      for (int size : new int[] {7, 19, 37}) {
        step(TestScenes.builtIn("drape", size), kernel);
      }
      step(
          TestScenes.parse(
              FEATURES + "cloth.size = 19\ncloth.length = 0.7\npin = [{down = [0, 0]}]"),
          kernel);
    }
    // Resident tiles take only long passes. Oclgrind runs too few groups at once for a second tile.
    try (SpringSolver solver =
        new SpringSolver(TestDevice.get(), TestScenes.builtIn("drape", 19), StepKernel.RESIDENT)) {
      solver.step(16);
    }
    // The first two cloths meet too fast for their springs, and the others start tangled.
    try (Run solver = Run.start(TestDevice.get(), TestScenes.parse(COLLISION))) {
      solver.step(2);
      solver.takeWarnings();
    }
    for (String scene :
        List.of(
            FEATURES + "cloth.mesh = 't.obj'",
            "cloth = {size = 5, length = 0.1}",
            "version = 2\n" + FEATURES + "cloth.size = 7",
            "version = 2\ncloth = {pattern = 'dress', size = 16, self_collision = true}",
            "version = 2\n"
                + "cloth.size = 7\n"
                + "pin = [{across = [0, 0], down = [0, 0]}, {across = [1, 1], down = [0, 0]}]")) {
      try (Run solver = Run.start(TestDevice.get(), TestScenes.parse(scene));
          Renderer renderer = Renderer.of(solver)) {
        solver.step(3);
        renderer.showStrain(true);
        renderer.draw(Camera.of(solver.scene().view()), new Viewport(33, 21, 2));
      }
    }
  }

  private static void step(SceneSpec scene, StepKernel kernel) {
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene, kernel)) {
      solver.step(7);
      solver.grab(Vec3.UP);
      solver.step(1);
      solver.requireFinite();
    }
  }
}
