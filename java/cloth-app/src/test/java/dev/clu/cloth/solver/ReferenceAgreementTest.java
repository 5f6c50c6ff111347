package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.World;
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

  private static final List<StepKernel> TUNED =
      List.of(StepKernel.CPU, StepKernel.GPU, StepKernel.TILE, StepKernel.RESIDENT);

  static Stream<Arguments> kernelsAndSizes() {
    return TUNED.stream().flatMap(kernel -> SIZES.stream().map(size -> Arguments.of(kernel, size)));
  }

  @ParameterizedTest
  @MethodSource("kernelsAndSizes")
  void drapeAgreesAfterAnyNumberOfSteps(StepKernel kernel, int size) {
    assertAgreement(TestScenes.builtIn("drape", size), kernel, 1, 2, 3, 5, 6, 17);
  }

  @ParameterizedTest
  @MethodSource("kernelsAndSizes")
  void aCrumpledSheetAgreesAmongPinsAndColliders(StepKernel kernel, int size) {
    assertAgreement(crumpled(size, World.Contact.SOLID), kernel, 1, 3, 17);
  }

  @ParameterizedTest
  @EnumSource(StepKernel.class)
  void velocityOnlyContactAgrees(StepKernel kernel) {
    assertAgreement(crumpled(13, World.Contact.VELOCITY), kernel, 1, 16);
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void theSameSpringsAreLeftOutOnceTorn(StepKernel kernel) {
    SceneSpec whole = crumpled(37, World.Contact.SOLID);
    ClothSpec weak =
        new ClothSpec(whole.shape(), whole.cloth().material(), 0, null, 0.08, Vec3.ZERO, null);
    SceneSpec scene = new SceneSpec(weak, whole.world(), whole.fixedTiming(), whole.view(), 1);
    try (SpringSolver tuned = new SpringSolver(TestDevice.get(), scene, kernel);
        SpringSolver plain = new SpringSolver(TestDevice.get(), scene, StepKernel.PLAIN)) {
      tuned.step(4);
      plain.step(4);
      assertThat(tuned.positions()).containsExactly(plain.positions(), within(2e-6f));
      Reference untorn = new Reference(whole, whole.fixedTiming().step());
      untorn.step(4);
      assertThat(untorn.worstError(tuned.positions())).isGreaterThan(1e-3);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE", "RESIDENT"})
  void resetRepeatsTheSameBits(StepKernel kernel) {
    try (SpringSolver solver =
        new SpringSolver(TestDevice.get(), crumpled(37, World.Contact.SOLID), kernel)) {
      solver.step(101);
      solver.requireFinite();
      float[] first = solver.positions();
      solver.reset();
      assertThat(solver.positions()).as("the start").isNotEqualTo(first);
      solver.step(101);
      assertThat(solver.positions()).isEqualTo(first);
    }
  }

  /** It isn't square, every spring is strained, and particles start on, in and near colliders. */
  private static SceneSpec crumpled(int size, World.Contact contact) {
    double spacing = 1.0 / (size - 1);
    int rows = size * 3 / 4 + 1;
    Sheet.Placement flat = TestScenes.level(size, 1, Vec3.ZERO).placement();
    Random random = new Random(size);
    Vec3[] shakes = new Vec3[size * size];
    Arrays.setAll(
        shakes, i -> new Vec3(random.nextGaussian(), random.nextGaussian(), random.nextGaussian()));
    List<Integer> pins = List.of(0, rows / 2 * size + size - 1, (rows - 1) * size + size / 3);
    Sheet sheet =
        new Sheet(
            size,
            rows,
            spacing,
            (i, j) -> flat.at(i, j).plus(shakes[j * size + i].times(0.05 * spacing)),
            pins);
    List<Collider> colliders =
        List.of(
            new Collider(new Solid.Sphere(new Vec3(0.1, -0.25, -0.05), 0.3), 0, 0.4),
            new Collider(
                new Solid.Capsule(new Vec3(-0.4, 0.05, -0.4), new Vec3(-0.2, 0.1, 0), 0.08),
                0,
                0.1),
            new Collider(new Solid.Plane(new Vec3(0, -0.03 * spacing, 0), Vec3.UP), 0, 0.7));
    World world = new World(new Vec3(1, -9.8, 2), 2, colliders, contact, null);
    GridSprings springs = SpringFabric.Preset.DENIM.fabric().springs(spacing);
    return TestScenes.of(
        sheet, springs, world, Math.min(springs.stiffestMode().stableStep(0.9), 1e-3));
  }

  private static void assertAgreement(SceneSpec scene, StepKernel kernel, int... runs) {
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene, kernel)) {
      Reference reference = new Reference(scene, solver.timing().step());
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
