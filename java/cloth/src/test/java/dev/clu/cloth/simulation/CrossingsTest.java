package dev.clu.cloth.simulation;

import static dev.clu.cloth.simulation.Cloths.DOWN;
import static dev.clu.cloth.simulation.Cloths.FLOOR;
import static dev.clu.cloth.simulation.Cloths.FRAME;
import static dev.clu.cloth.simulation.Cloths.middle;
import static dev.clu.cloth.simulation.Cloths.run;
import static dev.clu.cloth.simulation.Cloths.runUncrossed;
import static dev.clu.cloth.simulation.Cloths.square;
import static dev.clu.cloth.simulation.Cloths.start;
import static dev.clu.cloth.simulation.Cloths.turned;
import static dev.clu.cloth.simulation.Cloths.worstStrain;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No frame has an edge through a triangle. */
@Timeout(600)
class CrossingsTest {
  private static final List<Fabric> FABRICS =
      List.of(Fabric.SILK, Fabric.COTTON, Fabric.DENIM, Fabric.KNIT, Fabric.LEATHER);

  @Test
  void withoutSelfCollisionTheCounterFindsCrossings() {
    Scene scene = drop(0);
    int found = 0;
    try (Simulation simulation =
        start(
            Scene.of(scene.cloths().toArray(Cloth[]::new))
                .withColliders(scene.colliders().toArray(Collider[]::new)))) {
      for (int frame = 0; frame < 36; frame++) {
        run(simulation, FRAME);
        found += Crossings.in(simulation);
      }
    }
    assertThat(found).isGreaterThan(100);
  }

  @Test
  @Tag("long")
  void theTwist() {
    Cloth cloth = Cloth.sheet(new Vec3(-0.5, 0.5, 0), Vec3.X, DOWN, 50, 50, Fabric.COTTON);
    Pin left = Pin.where(cloth, p -> p.x() < -0.499);
    Pin right = Pin.where(cloth, p -> p.x() > 0.499);
    try (Simulation simulation =
        start(Scene.of(cloth).withPins(left, right).withSelfCollision(0.4))) {
      for (int degrees = 1; degrees <= 600; degrees++) {
        simulation.move(left, new Pose(Vec3.ZERO, Rotation.ofDegrees(Vec3.X.times(degrees))));
        simulation.move(right, new Pose(Vec3.ZERO, Rotation.ofDegrees(Vec3.X.times(-degrees))));
        runUncrossed(simulation, FRAME);
      }
      assertThat(simulation.getIncidents()).isEmpty();
      // The rims must get half as long again just to reach the middle.
      assertThat(worstStrain(cloth, simulation.getPositions(cloth))).isLessThan(1.1);
    }
  }

  @Test
  @Tag("long")
  void tenLayersOnARod() {
    Cloth[] layers =
        IntStream.range(0, 10)
            .mapToObj(
                i -> turned(square(Vec3.UP.times(0.4 + 0.01 * i), 0.4, 16), Vec3.UP.times(7 * i)))
            .toArray(Cloth[]::new);
    Collider rod = Collider.of(new Solid.Capsule(new Vec3(-1, 0.3, 0), new Vec3(1, 0.3, 0), 0.005));
    try (Simulation simulation =
        start(Scene.of(layers).withColliders(FLOOR, rod).withSelfCollision(0.4))) {
      runUncrossed(simulation, 1.5);
      assertThat(layers).allMatch(layer -> middle(simulation, layer).y() > 0.18);
      assertThat(simulation.getIncidents()).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {10, 300})
  void clothsThatMeetHeadOn(double speed) {
    Cloth lower = square(Vec3.ZERO, 0.2, 5).withVelocity(Vec3.UP.times(speed));
    Cloth upper =
        turned(square(Vec3.UP.times(0.1), 0.2, 5), new Vec3(3, 30, 0))
            .withVelocity(DOWN.times(speed));
    try (Simulation simulation = start(Scene.of(lower, upper).withSelfCollision(0.4))) {
      for (int i = 0; i < 40; i++) {
        simulation.step(0.005 / speed);
        assertThat(Crossings.in(simulation)).isZero();
      }
      assertThat(middle(simulation, upper).y()).isGreaterThan(middle(simulation, lower).y());
    }
  }

  /** Triangles that are thousands of times as long as they are thick are the worst for rounding. */
  @ParameterizedTest
  @ValueSource(doubles = {0, 0.002})
  void coarseClothThatIsCrushed(double thickness) {
    Cloth[] layers =
        IntStream.range(0, 3)
            .mapToObj(
                i ->
                    turned(square(Vec3.UP.times(0.01 + 0.01 * i), 2, 5), Vec3.UP.times(17 * i))
                        .withThickness(thickness))
            .toArray(Cloth[]::new);
    Collider ball = Collider.of(new Solid.Sphere(new Vec3(0.03, 0.45, 0.02), 0.4));
    try (Simulation simulation =
        start(Scene.of(layers).withColliders(FLOOR, ball).withSelfCollision(0.4))) {
      for (int frame = 1; frame <= 16; frame++) {
        simulation.move(ball, Pose.shifted(0.005 * frame, -0.01 * frame, 0));
        runUncrossed(simulation, FRAME);
      }
      assertThat(simulation.getIncidents()).isNotEmpty();
    }
  }

  @Test
  void clothThatTearsOverARodFallsOffIt() {
    Cloth cloth =
        square(Vec3.UP.times(0.3), 0.4, 12).withTearStrain(0.02).withVelocity(DOWN.times(8));
    Collider rod =
        Collider.of(new Solid.Capsule(new Vec3(-1, 0.25, 0), new Vec3(1, 0.25, 0), 0.003));
    try (Simulation simulation =
        start(Scene.of(cloth).withColliders(FLOOR, rod).withSelfCollision(0.4))) {
      run(simulation, 0.6);
      // The edges of torn triangles hold nothing up.
      assertThat(middle(simulation, cloth).y()).isLessThan(0.05);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  @Tag("long")
  void aRandomDrop(int seed) {
    Scene scene = drop(seed);
    try (Simulation simulation = start(scene)) {
      runUncrossed(simulation, 0.6);
      assertThat(simulation.getIncidents()).isEmpty();
      for (Cloth cloth : scene.cloths()) {
        // Nothing has been flung away or wrenched.
        assertThat(middle(simulation, cloth).length()).isLessThan(1.5);
        assertThat(worstStrain(cloth, simulation.getPositions(cloth))).isLessThan(0.3);
      }
    }
  }

  /** Returns three cloths that are thrown down at any angle on to a collider. */
  private static Scene drop(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Cloth[] cloths = new Cloth[3];
    for (int i = 0; i < cloths.length; i++) {
      int size = random.nextInt(4, 9);
      Vec3 corner = new Vec3(-0.1, 0.3 + 0.3 * i, -0.1).plus(anyWithin(random, 0.005));
      Fabric fabric = FABRICS.get(random.nextInt(FABRICS.size()));
      Cloth sheet = Cloth.sheet(corner, Vec3.X.times(0.2), Vec3.Z.times(0.2), size, size, fabric);
      cloths[i] =
          turned(
                  random.nextBoolean() ? sheet : Cloths.irregular(sheet, size),
                  anyWithin(random, 90))
              .withThickness(random.nextDouble(0.0003, 0.004))
              .withVelocity(anyWithin(random, 0.1).plus(DOWN.times(random.nextDouble(1 + 2 * i))));
    }
    Vec3 centre = Vec3.UP.times(0.05);
    Solid solid =
        switch (random.nextInt(3)) {
          case 0 -> new Solid.Sphere(centre, random.nextDouble(0.005, 0.08));
          case 1 ->
              new Solid.Capsule(
                  centre, centre.plus(anyWithin(random, 0.05)), random.nextDouble(0.002, 0.03));
          default ->
              new Solid.Box(centre, Vec3.all(0.08), Rotation.ofDegrees(anyWithin(random, 90)));
        };
    return Scene.of(cloths)
        .withColliders(FLOOR, Collider.of(solid))
        .withSelfCollision(random.nextDouble(0.8));
  }

  private static Vec3 anyWithin(SplittableRandom random, double reach) {
    return new Vec3(
        random.nextDouble(-reach, reach),
        random.nextDouble(-reach, reach),
        random.nextDouble(-reach, reach));
  }
}
