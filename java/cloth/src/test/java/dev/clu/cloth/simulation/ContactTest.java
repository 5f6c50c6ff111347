package dev.clu.cloth.simulation;

import static dev.clu.cloth.simulation.Cloths.DOWN;
import static dev.clu.cloth.simulation.Cloths.FLOOR;
import static dev.clu.cloth.simulation.Cloths.FRAME;
import static dev.clu.cloth.simulation.Cloths.GRAVITY;
import static dev.clu.cloth.simulation.Cloths.middle;
import static dev.clu.cloth.simulation.Cloths.points;
import static dev.clu.cloth.simulation.Cloths.run;
import static dev.clu.cloth.simulation.Cloths.runUncrossed;
import static dev.clu.cloth.simulation.Cloths.square;
import static dev.clu.cloth.simulation.Cloths.start;
import static dev.clu.cloth.simulation.Cloths.turned;
import static dev.clu.cloth.simulation.Cloths.worstStrain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Incident;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Seam;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What contact does to cloth, besides keeping it from crossing. */
@Timeout(300)
class ContactTest {
  /** Returns ten layers, of which each is a little smaller and more turned than the one below. */
  private static Scene pile(int size, double thickness, double bottom, double gap) {
    return Scene.of(
            IntStream.range(0, 10)
                .mapToObj(
                    i ->
                        turned(
                                square(Vec3.UP.times(bottom + gap * i), 0.3 - 0.01 * i, size),
                                Vec3.UP.times(2 * i))
                            .withThickness(thickness))
                .toArray(Cloth[]::new))
        .withSelfCollision(0.4);
  }

  @ParameterizedTest
  @CsvSource({"3, 0.002", "12, 0.002", "6, 0.0003", "6, 0.01"})
  void tenLayersRestTenThicknessesHigh(int size, double thickness) {
    Scene scene = pile(size, thickness, 0.02, 1.5 * thickness).withColliders(FLOOR);
    try (Simulation simulation = start(scene)) {
      runUncrossed(simulation, 0.6);
      double top =
          middle(simulation, scene.cloths().get(9)).y() + thickness / 2 - FLOOR.thickness();
      System.out.printf(
          "Ten layers of %s m at size %d: %.3f thicknesses%n", thickness, size, top / thickness);
      assertThat(top / thickness).isCloseTo(10, within(0.5));
    }
  }

  @Test
  void aVeryShortFrameLeavesAPileAtRest() {
    Scene scene = pile(4, 0.002, 0.002, 0.002).withColliders(FLOOR);
    try (Simulation simulation = start(scene)) {
      run(simulation, 0.3);
      simulation.step(2e-7);
      run(simulation, 0.05);
      assertThat(middle(simulation, scene.cloths().get(9)).y()).isCloseTo(0.02, within(5e-4));
    }
  }

  @Test
  void aPileFallsAsFastAsAStone() {
    Scene scene = pile(4, 0.002, 0, 0.0019).withDrag(0);
    try (Simulation simulation = start(scene)) {
      runUncrossed(simulation, 2);
      double mean =
          scene.cloths().stream()
              .mapToDouble(c -> middle(simulation, c).y())
              .average()
              .orElseThrow();
      assertThat(mean).isCloseTo(-GRAVITY * 2 * 2 / 2, within(0.05));
    }
  }

  @Test
  void layersThatStartTooCloseAreEasedApart() {
    Scene scene = pile(4, 0.004, 0.004, 0.001).withColliders(FLOOR);
    try (Simulation simulation = start(scene)) {
      for (int frame = 0; frame < 60; frame++) {
        simulation.step(FRAME);
        assertThat(middle(simulation, scene.cloths().get(9)).y()).isLessThan(0.06);
      }
      assertThat(middle(simulation, scene.cloths().get(9)).y()).isCloseTo(0.039, within(0.002));
    }
  }

  @ParameterizedTest
  @CsvSource({"0, 0.375", "0.2, 0.125", "0.4, 0"})
  void aLayerSlidesOrSticksOnAnotherAsCoulombSays(double friction, double slide) {
    Cloth below = square(Vec3.ZERO, 1, 9);
    Cloth above = square(new Vec3(-0.3, 0.002, 0.01), 0.2, 5);
    Scene scene =
        Scene.of(below, above)
            .withPins(Pin.where(below, p -> true))
            .withGravity(new Vec3(3, -10, 0))
            .withDrag(0)
            .withSelfCollision(friction);
    try (Simulation simulation = start(scene)) {
      run(simulation, 0.5);
      assertThat(middle(simulation, above).x() + 0.3).isCloseTo(slide, within(0.0005 + slide / 10));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"wire", "pea", "spike", "mesh"})
  void aColliderThatIsFinerThanTheMeshStillHoldsIt(String kind) {
    Solid.Box spike = new Solid.Box(DOWN.times(0.1), new Vec3(0.002, 0.2, 0.002), Rotation.NONE);
    Solid solid =
        switch (kind) {
          case "wire" -> new Solid.Capsule(new Vec3(-1, -0.001, 0), new Vec3(1, -0.001, 0), 0.001);
          case "pea" -> new Solid.Sphere(DOWN.times(0.003), 0.003);
          case "spike" -> spike;
          default -> new Solid.Body(Cloths.slab().moved(p -> p.times(0.004)));
        };
    // No vertex is within 5 cm of the middle.
    Cloth cloth = square(new Vec3(0.01, 0.01, 0.004), 0.4, 4);
    try (Simulation simulation =
        start(Scene.of(cloth).withColliders(new Collider(solid, 0.001, 2)))) {
      run(simulation, 0.3);
      List<Vec3> end = points(simulation.getPositions(cloth));
      assertThat(IntStream.of(5, 6, 9, 10).mapToDouble(i -> end.get(i).y()).max().orElseThrow())
          .isBetween(-0.05, 0.05);
      assertThat(simulation.getIncidents()).isEmpty();
    }
  }

  @Test
  void aFastWireTakesTheClothWithIt() {
    Cloth cloth = square(new Vec3(0, 0.1, 0), 0.4, 6);
    Collider wire = Collider.of(new Solid.Capsule(new Vec3(-1, 0, 0), new Vec3(1, 0, 0), 0.001));
    try (Simulation simulation = start(Scene.of(cloth).withColliders(wire))) {
      simulation.move(wire, Pose.shifted(0, 1, 0));
      simulation.step(0.05);
      assertThat(points(simulation.getPositions(cloth)).get(14).y()).isGreaterThan(0.9);
    }
  }

  @Test
  void aStartThatCrossesIsReportedAndTheRestStillMeets() {
    Cloth level = square(Vec3.ZERO, 1, 11);
    Cloth through = turned(square(new Vec3(0.33, 0.01, 0.32), 0.1, 4), new Vec3(80, 0, 0));
    Cloth above = square(new Vec3(-0.2, 0.05, -0.2), 0.2, 4);
    Scene scene =
        Scene.of(above, level, through)
            .withPins(Pin.where(level, p -> true))
            .withSelfCollision(0.4);
    try (Simulation simulation = start(scene)) {
      assertThat(Crossings.in(simulation)).isPositive();
      List<Incident> incidents = simulation.getIncidents();
      assertThat(incidents).map(Incident::cloth).containsExactly(1, 2);
      assertThat(incidents)
          .allMatch(each -> each.kind() == Incident.Kind.TANGLED)
          .allMatch(each -> each.place().distanceTo(new Vec3(0.33, 0, 0.32)) < 0.2);
      run(simulation, 0.5);
      assertThat(middle(simulation, above).y()).isCloseTo(0.002, within(2e-4));
      assertThat(worstStrain(through, simulation.getPositions(through))).isLessThan(0.05);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aColliderThroughTheStartIsReported(boolean isRod) {
    Vec3 place = new Vec3(0.33, 0, 0.24);
    Solid solid =
        isRod
            ? new Solid.Capsule(place.plus(DOWN), place.plus(Vec3.UP), 0.001)
            : new Solid.Body(
                Cloth.sheet(
                        new Vec3(0.33, 1, -3), Vec3.Z.times(9), DOWN.times(3), 2, 2, Fabric.SILK)
                    .rest());
    try (Simulation simulation =
        start(Scene.of(square(Vec3.ZERO, 1, 11)).withColliders(Collider.of(solid)))) {
      assertThat(simulation.getIncidents())
          .singleElement()
          .matches(
              only ->
                  only.kind() == Incident.Kind.PIERCED && Math.abs(only.place().x() - 0.35) < 0.06);
    }
  }

  @Test
  void clothThatIsCrushedStaysWholeAndIsReported() {
    Scene layers = pile(4, 0.002, 0.003, 0.003);
    Collider press =
        Collider.of(new Solid.Box(Vec3.UP.times(0.1), new Vec3(1, 0.1, 1), Rotation.NONE));
    try (Simulation simulation = start(layers.withColliders(FLOOR, press))) {
      runUncrossed(simulation, 0.1);
      assertThat(simulation.getIncidents()).isEmpty();
      for (int frame = 1; frame <= 20; frame++) {
        simulation.move(press, Pose.shifted(0, -0.006 * Math.min(frame, 20 - frame), 0));
        runUncrossed(simulation, FRAME);
      }
      assertThat(simulation.getIncidents())
          .isNotEmpty()
          .allMatch(each -> each.kind() == Incident.Kind.CRUSHED && each.seconds() > 0.15);
      runUncrossed(simulation, 1.5);
      Cloth top = layers.cloths().get(9);
      assertThat(middle(simulation, top).distanceTo(Vec3.UP.times(0.02))).isLessThan(0.02);
      assertThat(worstStrain(top, simulation.getPositions(top))).isLessThan(0.02);
    }
  }

  @Test
  void pinsThatAreDrivenThroughPinnedClothGiveWayAndAreReported() {
    Cloth wall = square(Vec3.ZERO, 0.4, 3);
    Cloth ram = square(new Vec3(0.02, 0.05, 0.03), 0.1, 2);
    Pin driven = Pin.where(ram, p -> true);
    Scene scene =
        Scene.of(wall, ram).withPins(Pin.where(wall, p -> true), driven).withSelfCollision(0.4);
    try (Simulation simulation = start(scene)) {
      for (int frame = 1; frame <= 10; frame++) {
        simulation.move(driven, Pose.shifted(0, -0.03 * frame, 0));
        runUncrossed(simulation, FRAME);
      }
      assertThat(middle(simulation, ram).y()).isGreaterThan(-0.1);
      assertThat(simulation.getIncidents()).map(Incident::kind).contains(Incident.Kind.CRUSHED);
    }
  }

  @Test
  void seamsDrawTwoPanelsRoundARod() {
    List<Cloth> panels =
        IntStream.of(-1, 1)
            .mapToObj(
                side ->
                    Cloth.sheet(
                        new Vec3(-0.15, 0.2, 0.1 * side),
                        Vec3.X.times(0.3),
                        DOWN.times(0.3),
                        9,
                        9,
                        Fabric.COTTON))
            .toList();
    int[] rims = IntStream.range(0, 81).filter(i -> i / 9 == 0 || i / 9 == 8).toArray();
    Scene scene =
        Scene.of(panels.toArray(Cloth[]::new))
            .withSeams(Seam.of(panels.get(0), rims, panels.get(1), rims))
            .withColliders(
                Collider.of(new Solid.Capsule(new Vec3(-1, 0.05, 0), new Vec3(1, 0.05, 0), 0.05)))
            .withSelfCollision(0.4);
    try (Simulation simulation = start(scene)) {
      runUncrossed(simulation, 1);
      List<Vec3> first = points(simulation.getPositions(panels.get(0)));
      List<Vec3> second = points(simulation.getPositions(panels.get(1)));
      assertThat(IntStream.of(rims).mapToDouble(i -> first.get(i).distanceTo(second.get(i))))
          .allMatch(gap -> gap < 0.003);
      // The loop hangs on the rod.
      assertThat(first.get(4).y()).isBetween(0.1, 0.13);
      assertThat(worstStrain(panels.get(0), simulation.getPositions(panels.get(0))))
          .isLessThan(0.02);
    }
  }
}
