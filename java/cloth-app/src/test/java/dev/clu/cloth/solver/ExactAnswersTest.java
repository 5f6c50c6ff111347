package dev.clu.cloth.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.World;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the tuned kernels to answers that can be worked out on paper. */
class ExactAnswersTest {
  private static final double G = 9.8;
  private static final double STEP = 1e-3;
  private static final Spring NONE = new Spring(0, 0, 0);
  private static final Material SPRINGS = TestScenes.equalSprings(0.1, 1e4, 5);

  private static SpringSolver start(
      StepKernel kernel, Sheet sheet, Material material, World world) {
    return new SpringSolver(TestDevice.get(), TestScenes.of(sheet, material, world, STEP), kernel);
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void aFreeSheetFallsAsSymplecticEulerSays(StepKernel kernel) {
    Sheet sheet = TestScenes.level(5, 0.4, Vec3.ZERO);
    try (SpringSolver solver =
        start(kernel, sheet, SPRINGS, TestScenes.world(Scene.USUAL_GRAVITY))) {
      solver.step(201);
      double drop = G * STEP * STEP * 201 * 202 / 2;
      assertThat(TestScenes.particles(solver.positions()))
          .allSatisfy(p -> assertThat(p.y()).isCloseTo(-drop, within(1e-6)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void oneSpringHasThePeriodOfItsDiscreteOscillator(StepKernel kernel) {
    // This rate makes the period exactly 12 steps; the continuous oscillator's would be 12.14.
    double omega = 2 * Math.sin(Math.PI / 12) / STEP;
    Material chain = new GridSprings(Spring.of(omega * omega, 0.1, 0), NONE, NONE);
    try (SpringSolver solver =
        start(kernel, hanging(2, 0.101), chain, TestScenes.world(Vec3.ZERO))) {
      solver.step(6);
      assertThat(Vec3.at(solver.positions(), 2).y()).isCloseTo(-0.099, within(1e-6));
      solver.step(6 + 20 * 12);
      assertThat(Vec3.at(solver.positions(), 2).y()).isCloseTo(-0.101, within(1e-6));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void aHangingChainStretchesByTheWeightOnEachLink(StepKernel kernel) {
    int masses = 10;
    double rate = 2e4;
    Material chain = new GridSprings(Spring.of(rate, 0.1, 0), NONE, NONE);
    World air = new World(Scene.USUAL_GRAVITY, 30, List.of(), World.Contact.SOLID, null);
    try (SpringSolver solver = start(kernel, hanging(masses + 1, 0.1), chain, air)) {
      solver.step(1000);
      double length = -Vec3.at(solver.positions(), masses * (masses + 1)).y();
      assertThat(length - 1).isCloseTo(G * masses * (masses + 1) / (2 * rate), within(1e-5));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void frictionHoldsASheetOnAGentleSlopeWithoutCreep(StepKernel kernel) {
    try (SpringSolver solver = onSlope(kernel, 20)) {
      float[] start = solver.positions();
      solver.step(2000);
      assertThat(solver.positions()).isEqualTo(start);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void aSheetSlidesDownASteepSlopeAtCoulombsRate(StepKernel kernel) {
    try (SpringSolver solver = onSlope(kernel, 35)) {
      solver.step(500);
      double angle = Math.toRadians(35);
      double speed = 500 * STEP * G * (Math.sin(angle) - 0.5 * Math.cos(angle));
      assertThat(TestScenes.particles(solver.velocities()))
          .allSatisfy(v -> assertThat(v.x()).isCloseTo(speed, withinPercentage(0.1)));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void aFastParticleDoesNotTunnelThroughASmallBall(StepKernel kernel) {
    // Particle 4, in the middle, arrives at 40 cm a step; the ball is 2 cm across.
    Sheet sheet = TestScenes.sheet(3, TestScenes.level(3, 0.2, new Vec3(0, 1, 0)).placement());
    World world =
        TestScenes.world(
            new Vec3(0, -1e5, 0),
            ball(Vec3.ZERO, 0.01),
            TestScenes.collider(new Solid.Plane(new Vec3(0, -1, 0), Vec3.UP)));
    try (SpringSolver solver = start(kernel, sheet, new GridSprings(NONE, NONE, NONE), world)) {
      solver.step(20);
      assertThat(Vec3.at(solver.positions(), 4).y()).isCloseTo(0.01, within(1e-6));
      assertThat(Vec3.at(solver.positions(), 0).y()).isCloseTo(-1, within(1e-6));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void springsAloneMakeNoMomentum(StepKernel kernel) {
    Sheet warped =
        TestScenes.sheet(11, (i, j) -> new Vec3(0.11 * i, 0.002 * i * i * j / 4, 0.1 * j));
    try (SpringSolver solver = start(kernel, warped, SPRINGS, TestScenes.world(Vec3.ZERO))) {
      solver.step(50);
      float[] positions = solver.positions();
      float[] velocities = solver.velocities();
      Vec3 linear = Vec3.ZERO;
      Vec3 angular = Vec3.ZERO;
      double speeds = 0;
      for (int index = 0; index < warped.particles(); index++) {
        Vec3 velocity = Vec3.at(velocities, index);
        linear = linear.plus(velocity);
        angular = angular.plus(Vec3.at(positions, index).cross(velocity));
        speeds += velocity.length();
      }
      assertThat(speeds).isGreaterThan(50);
      assertThat(linear.length()).isLessThan(1e-5 * speeds);
      assertThat(angular.length()).isLessThan(1e-5 * speeds);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"CPU", "GPU", "TILE"})
  void particlesAtOnePointStayFinite(StepKernel kernel) {
    Sheet collapsed = TestScenes.sheet(4, (i, j) -> Vec3.ZERO);
    World world = TestScenes.world(Scene.USUAL_GRAVITY, ball(Vec3.ZERO, 0.1), TestScenes.FLOOR);
    try (SpringSolver solver = start(kernel, collapsed, SPRINGS, world)) {
      solver.step(10);
      assertThat(TestScenes.particles(solver.positions()))
          .allSatisfy(p -> assertThat(p.length()).isLessThan(1));
    }
  }

  /** Returns columns that hang from a pinned top row, 0.1 apart. */
  private static Sheet hanging(int size, double linkLength) {
    Integer[] pins = IntStream.range(0, size).boxed().toArray(Integer[]::new);
    return TestScenes.sheet(
        size, (column, row) -> new Vec3(0.1 * column, -linkLength * row, 0), pins);
  }

  private static Collider ball(Vec3 centre, double radius) {
    return TestScenes.collider(new Solid.Sphere(centre, radius));
  }

  /** Tilts gravity, which is the same as tilting the floor. */
  private static SpringSolver onSlope(StepKernel kernel, double degrees) {
    double angle = Math.toRadians(degrees);
    Vec3 gravity = new Vec3(Math.sin(angle), -Math.cos(angle), 0).times(G);
    World world = TestScenes.world(gravity, ball(new Vec3(0, 9, 0), 1), TestScenes.FLOOR);
    return start(kernel, TestScenes.level(5, 0.4, new Vec3(1, 0, 1)), SPRINGS, world);
  }
}
