package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.scene.BuiltInScene;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Sheet.Pin;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.scene.World.Floor;
import dev.clu.cloth.scene.World.Solid;
import dev.clu.cloth.scene.World.Sphere;
import dev.clu.cloth.scene.World.VelocityOnly;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the kernels with {@link Reference}, where sizes and steps divide nothing. */
class ReferenceAgreementTest {
  /** Either side of a vector (8), a band (16), a padded row (32) and a strip (120). */
  private static final List<Integer> SIZES = List.of(2, 3, 7, 9, 17, 32, 33, 119, 121, 131);

  private static final List<StepKernel> TUNED = List.of(StepKernel.CPU, StepKernel.GPU);

  static Stream<Arguments> kernelsAndSizes() {
    return TUNED.stream().flatMap(kernel -> SIZES.stream().map(size -> Arguments.of(kernel, size)));
  }

  @ParameterizedTest
  @MethodSource("kernelsAndSizes")
  void drapeAgreesAfterAnyNumberOfSteps(StepKernel kernel, int size) {
    assertAgreement(BuiltInScene.DRAPE.withSize(size), kernel, 1, 2, 3, 5, 6, 13);
  }

  @ParameterizedTest
  @MethodSource("kernelsAndSizes")
  void aCrumpledSheetAgreesAmongPinsAndColliders(StepKernel kernel, int size) {
    assertAgreement(crumpled(size, new Solid(0.4)), kernel, 1, 3, 7, 10);
  }

  @ParameterizedTest
  @EnumSource(StepKernel.class)
  void velocityOnlyContactAgrees(StepKernel kernel) {
    assertAgreement(crumpled(13, new VelocityOnly()), kernel, 1, 6);
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU"})
  void resetRepeatsTheSameBits(StepKernel kernel) {
    try (Solver solver = new Solver(TestDevice.get(), crumpled(37, new Solid(0.4)), kernel)) {
      solver.step(101);
      float[] first = solver.positions();
      solver.reset();
      solver.step(101);
      assertThat(solver.positions()).isEqualTo(first);
    }
  }

  /** Every spring is strained, and particles start on, in and near both colliders. */
  private static Scene crumpled(int size, World.Contact contact) {
    double spacing = 1.0 / (size - 1);
    List<Pin> pins =
        List.of(new Pin(0, 0), new Pin(size - 1, size / 2), new Pin(size / 3, size - 1));
    Sheet.Placement flat = TestScenes.level(size, 1, Vec3.ZERO).start();
    Random random = new Random(size);
    Vec3[] shakes = new Vec3[size * size];
    Arrays.setAll(
        shakes, i -> new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian()));
    Sheet sheet =
        new Sheet(
            size, (i, j) -> flat.at(i, j).plus(shakes[j * size + i].times(0.05 * spacing)), pins);
    Sphere sphere = new Sphere(new Vec3(0.1, -0.25, -0.05), 0.3);
    World world = new World(new Vec3(1, -9.8, 2), 2, sphere, new Floor(-0.03 * spacing), contact);
    Material material = Material.fabric(spacing);
    return TestScenes.of(sheet, material, world, Timing.stableFor(material).step());
  }

  private static void assertAgreement(Scene scene, StepKernel kernel, int... runs) {
    Reference reference = new Reference(scene);
    try (Solver solver = new Solver(TestDevice.get(), scene, kernel)) {
      for (int steps : runs) {
        solver.step(steps);
        reference.step(steps);
        assertThat(reference.worstError(solver.positions()))
            .as("after %d more steps", steps)
            .isLessThan(5e-6);
      }
    }
  }
}
