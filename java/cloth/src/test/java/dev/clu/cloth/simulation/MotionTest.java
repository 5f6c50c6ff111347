package dev.clu.cloth.simulation;

import static dev.clu.cloth.simulation.Cloths.DOWN;
import static dev.clu.cloth.simulation.Cloths.FLOOR;
import static dev.clu.cloth.simulation.Cloths.FRAME;
import static dev.clu.cloth.simulation.Cloths.middle;
import static dev.clu.cloth.simulation.Cloths.points;
import static dev.clu.cloth.simulation.Cloths.run;
import static dev.clu.cloth.simulation.Cloths.slab;
import static dev.clu.cloth.simulation.Cloths.square;
import static dev.clu.cloth.simulation.Cloths.start;
import static dev.clu.cloth.simulation.Cloths.worstStrain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Colliders, pins and wind that change between steps. */
@Timeout(180)
class MotionTest {
  private final Cloth patch = square(new Vec3(0, 0.01, 0), 0.2, 8);

  private static Solid solid(String kind) {
    return switch (kind) {
      case "plane" -> FLOOR.solid();
      case "box" -> new Solid.Box(new Vec3(0, -0.05, 0), new Vec3(1, 0.1, 1), Rotation.NONE);
      case "sphere" -> new Solid.Sphere(new Vec3(0, -2, 0), 2);
      case "capsule" -> new Solid.Capsule(new Vec3(-1, -2, 0), new Vec3(1, -2, 0), 2);
      case "shell" -> new Solid.Body(square(Vec3.ZERO, 1, 3).rest());
      default -> new Solid.Body(slab());
    };
  }

  /** Moves a collider by its pose, or if it is of the kind "skinned" by its vertices. */
  private static void shift(Simulation simulation, Collider collider, String kind, Vec3 by) {
    if (kind.equals("skinned")) {
      simulation.setVertices(collider, Vec3.pack(8, i -> slab().vertex(i).plus(by)));
    } else {
      simulation.move(collider, new Pose(by, Rotation.NONE));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plane", "box", "mesh", "skinned"})
  void frictionCarriesClothAlong(String kind) {
    for (double friction : new double[] {0, 0.5}) {
      Collider belt = new Collider(solid(kind), 0.001, friction);
      try (Simulation simulation = start(Scene.of(patch).withColliders(belt).withDrag(0))) {
        for (int frame = 1; frame <= 30; frame++) {
          shift(simulation, belt, kind, Vec3.X.times(Math.pow(frame * FRAME, 2)));
          simulation.step(FRAME);
        }
        assertThat(middle(simulation, patch).x()).isCloseTo(friction > 0 ? 0.25 : 0, within(0.01));
      }
    }
  }

  @Test
  void aTurntableTurnsClothWithIt() {
    Collider table = Collider.of(solid("mesh"));
    Keyframes turning =
        new Keyframes(
            List.of(
                new Keyframes.Key(0.1, Vec3.ZERO, Vec3.ZERO),
                new Keyframes.Key(1.1, Vec3.ZERO, new Vec3(0, 90, 0))));
    try (Simulation simulation = start(Scene.of(patch).withColliders(table))) {
      for (int frame = 1; frame <= 75; frame++) {
        simulation.move(table, turning.at(frame * FRAME));
        simulation.step(FRAME);
      }
      Vec3 corner = points(simulation.getPositions(patch)).get(0);
      assertThat(Math.hypot(corner.x() + 0.1, corner.z() - 0.1)).isLessThan(0.005);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plane", "box", "sphere", "capsule", "mesh", "shell", "skinned"})
  void aColliderAt60MetresASecondDoesNotPassThrough(String kind) {
    Cloth above = square(new Vec3(0, 0.4, 0), 0.2, 8);
    Collider bat = Collider.of(solid(kind));
    try (Simulation simulation = start(Scene.of(above).withColliders(bat))) {
      shift(simulation, bat, kind, Vec3.UP);
      simulation.step(FRAME);
      assertThat(points(simulation.getPositions(above))).allMatch(p -> p.y() > 0.99);
    }
  }

  @Test
  void clothThatStartsInsideAClosedMeshIsPutOut() {
    Cloth sunk = square(new Vec3(0, -0.03, 0), 0.2, 8);
    assertThat(Cloths.after(0.5, Scene.of(sunk).withColliders(Collider.of(solid("mesh")))))
        .allMatch(p -> p.y() > 0 && p.y() < 0.01);
  }

  @Test
  void pinsMoveByThemselvesAndWithTheirColliders() {
    Collider ball = Collider.of(new Solid.Sphere(new Vec3(-0.1, 0.1, -0.1), 0.02));
    Collider body = Collider.of(new Solid.Body(slab().moved(p -> p.plus(DOWN))));
    Pin own = Pin.of(patch, 7);
    Scene scene =
        Scene.of(patch)
            .withColliders(ball, body)
            .withPins(own, Pin.of(patch, 0).following(ball), Pin.of(patch, 63).following(body));
    try (Simulation simulation = start(scene)) {
      simulation.move(own, Pose.shifted(0, 0.02, 0));
      simulation.move(ball, new Pose(new Vec3(0, -0.1, 0), Rotation.ofQuaternion(1, 0, 0, 0)));
      simulation.setVertices(
          body, Vec3.pack(8, i -> slab().vertex(i).plus(new Vec3(-0.03, -1, 0))));
      simulation.step(0.1);
      List<Vec3> end = points(simulation.getPositions(patch));
      assertThat(end.get(7).distanceTo(new Vec3(0.1, 0.03, -0.1))).isLessThan(1e-6);
      assertThat(end.get(0).distanceTo(new Vec3(-0.1, 0.09, -0.1))).isLessThan(1e-6);
      assertThat(end.get(63).distanceTo(new Vec3(0.07, 0.01, 0.1))).isLessThan(1e-6);
    }
  }

  @Test
  void pegsThatArePulledApartStretchTheClothEvenly() {
    Cloth strip = Cloth.sheet(Vec3.ZERO, Vec3.X.times(0.02), Vec3.Z, 2, 41, Fabric.COTTON);
    Pin far = Pin.of(strip, 80, 81);
    try (Simulation simulation =
        start(Scene.of(strip).withPins(Pin.of(strip, 0, 1), far).withDrag(100))) {
      simulation.move(far, Pose.shifted(0, 0, 0.1));
      simulation.step(0.2);
      run(simulation, 0.2);
      assertThat(worstStrain(strip, simulation.getPositions(strip))).isCloseTo(0.1, within(0.02));
    }
  }

  @Test
  void theWindTakesTheLighterClothFurther() {
    List<Cloth> cloths =
        Stream.of(Fabric.SILK, Fabric.LEATHER)
            .map(fabric -> Cloth.sheet(Vec3.ZERO, Vec3.X.times(0.2), DOWN.times(0.2), 6, 6, fabric))
            .toList();
    try (Simulation simulation =
        start(Scene.of(cloths.toArray(Cloth[]::new)).withGravity(Vec3.ZERO))) {
      run(simulation, 0.1);
      assertThat(middle(simulation, cloths.get(0)).z()).isCloseTo(0, within(1e-4));
      simulation.setWind(Wind.of(Vec3.Z.times(2)));
      run(simulation, 0.1);
      assertThat(middle(simulation, cloths.get(1)).z())
          .isBetween(0.005, middle(simulation, cloths.get(0)).z() / 3);
    }
  }

  @Test
  void overstretchedClothTearsAndThePiecesRelax() {
    Cloth even = Cloth.sheet(Vec3.ZERO, Vec3.X.times(0.1), Vec3.Z.times(0.4), 6, 21, Fabric.COTTON);
    // It tears at its narrow end.
    TriangleMesh tapered =
        even.rest().moved(p -> new Vec3((p.x() - 0.04) * (0.3 + 4 * p.z()), 0, p.z()));
    Cloth strip = Cloth.of(tapered, Fabric.LEATHER).withTearStrain(0.1);
    Pin far = Pin.where(strip, p -> p.z() > 0.39);
    try (Simulation simulation =
        start(
            Scene.of(strip)
                .withPins(Pin.where(strip, p -> p.z() == 0), far)
                .withGravity(Vec3.ZERO)
                .withDrag(20))) {
      simulation.move(far, Pose.shifted(0, 0, 0.4));
      simulation.step(0.3);
      run(simulation, 0.3);
      float[] end = simulation.getPositions(strip);
      double[] lengths =
          IntStream.range(0, 20)
              .mapToDouble(row -> Vec3.at(end, 6 * row + 2).distanceTo(Vec3.at(end, 6 * row + 8)))
              .sorted()
              .toArray();
      assertThat(lengths[10]).isLessThan(0.0202);
      TriangleMesh left = new TriangleMesh(end, simulation.getCorners(strip));
      assertThat(left.triangleCount()).isBetween(100, tapered.triangleCount() - 10);
      assertThat(left.triangles()).allMatch(triangle -> triangle.longestEdge() < 0.05);
    }
  }

  @Test
  void aHandLiftsTheClothAndLetsItGo() {
    try (Simulation simulation = start(Scene.of(patch).withColliders(FLOOR))) {
      simulation.pull(Vec3.ZERO);
      simulation.step(FRAME);
      simulation.pull(Vec3.UP.times(0.5));
      run(simulation, 0.5);
      assertThat(middle(simulation, patch).y()).isGreaterThan(0.3);
      simulation.pull(null);
      run(simulation, 0.7);
      assertThat(middle(simulation, patch).y()).isLessThan(0.1);
    }
  }
}
