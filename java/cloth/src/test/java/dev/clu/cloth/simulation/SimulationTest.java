package dev.clu.cloth.simulation;

import static dev.clu.cloth.simulation.Cloths.FLOOR;
import static dev.clu.cloth.simulation.Cloths.FRAME;
import static dev.clu.cloth.simulation.Cloths.GRAVITY;
import static dev.clu.cloth.simulation.Cloths.middle;
import static dev.clu.cloth.simulation.Cloths.points;
import static dev.clu.cloth.simulation.Cloths.square;
import static dev.clu.cloth.simulation.Cloths.start;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Seam;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.spi.Solver;
import dev.clu.cloth.spi.Surroundings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a program that embeds the library relies on. */
@Timeout(180)
class SimulationTest {
  private final Cloth patch = square(Vec3.UP, 0.5, 9);

  @Test
  void framesOfAnyLengthAddUpToTrueTime() {
    try (Simulation simulation = start(Scene.of(patch).withDrag(0))) {
      DoubleStream.of(0, 1e-5, 0.007, 0.1, 1e-12, 0.033, 0.25999).forEach(simulation::step);
      assertThat(simulation.getTime()).isCloseTo(0.4, within(1e-9));
      assertThat(middle(simulation, patch).y())
          .isCloseTo(1 - GRAVITY * 0.4 * 0.4 / 2, within(0.002));
    }
  }

  @Test
  void theSameSceneGivesTheSameBits() {
    Scene scene =
        Scene.of(patch)
            .withColliders(Collider.of(new Solid.Sphere(Vec3.UP.times(0.8), 0.15)))
            .withWind(Wind.of(Vec3.X))
            .withSelfCollision(0.4);
    assertThat(Cloths.after(0.4, scene)).isEqualTo(Cloths.after(0.4, scene));
  }

  /** In a sharp fold, a vertex and a triangle have the same four points as two edges. */
  @Test
  void clothThatCrumplesGivesTheSameBitsEveryTime() {
    Cloth onItsCorner = Cloths.turned(square(Vec3.UP.times(0.36), 0.5, 9), new Vec3(80, 0, 30));
    Scene scene = Scene.of(onItsCorner).withColliders(FLOOR).withSelfCollision(0.4);
    assertThat(Stream.generate(() -> Cloths.after(0.8, scene)).limit(6).distinct().count()).isOne();
  }

  @Test
  void theCallersKernelsReadTheBuffersAndItsCluOutlivesTheSimulation() {
    String source =
        "kernel void lift(global const float* p, global const float* n, global float* y) { *y ="
            + " p[1] + n[1]; }";
    try (CLU clu = CLU.open();
        CLKernel lift = clu.createKernelFromString(source, "lift.cl", "lift");
        CLBuffer<float[]> y = clu.createMem(CLType.FLOAT, 1)) {
      Simulation simulation = Simulation.start(clu, Scene.of(patch).withDrag(0));
      assertThat(points(simulation.getNormals(patch)))
          .allMatch(normal -> normal.distanceTo(Vec3.UP) < 1e-6);
      simulation.step(0.1);
      clu.getCommandQueue()
          .launch(
              lift,
              CLRange.of(1),
              simulation.getPositionBuffer(patch),
              simulation.getNormalBuffer(patch),
              y);
      simulation.close();
      assertThat(y.read()[0]).isCloseTo(2 - 0.049f, within(1e-3f));
      assertThatIllegalStateException().isThrownBy(() -> simulation.step(FRAME));
    }
  }

  @Test
  void aSofterFabricTakesLongerStepsFromWhereTheClothIs() {
    try (Simulation simulation = start(Scene.of(patch))) {
      simulation.step(0.1);
      float[] before = simulation.getPositions(patch);
      double step = simulation.getLongestStep();
      simulation.setFabric(patch, Fabric.KNIT);
      assertThat(simulation.getLongestStep()).isGreaterThan(2 * step);
      simulation.step(1e-6);
      assertThat(simulation.getPositions(patch)).containsExactly(before, within(1e-5f));
    }
  }

  @Test
  void anotherSolverIsToldWhereEverythingGoes() {
    List<Surroundings> told = new ArrayList<>();
    Solver recorder =
        new Solver() {
          @Override
          public void advance(double seconds, Surroundings from, Surroundings to) {
            told.addAll(List.of(from, to));
          }

          @Override
          public void setFabric(int cloth, Fabric fabric) {}

          @Override
          public void copyPositions(int cloth, CLBuffer<float[]> positions) {
            positions.fill(new float[] {7});
          }

          @Override
          public double getLongestStep() {
            return FRAME;
          }

          @Override
          public void close() {
            told.clear();
          }
        };
    Scene scene = Scene.of(patch).withColliders(FLOOR).withPins(Pin.of(patch, 40).following(FLOOR));
    try (Simulation simulation = Simulation.start(CLU.shared(), scene, (clu, given) -> recorder)) {
      simulation.move(FLOOR, Pose.shifted(2, 0, 0));
      simulation.step(FRAME);
      assertThat(told).flatMap(Surroundings::pinned).containsExactly(Vec3.UP, new Vec3(2, 1, 0));
      assertThat(simulation.getPositions(patch)).containsOnly(7);
    }
    assertThat(told).isEmpty();
  }

  private static void assertRefused(String message, Runnable call) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
  }

  @Test
  void aBadDescriptionIsRefusedWhereItIsGiven() {
    Vec3 nan = new Vec3(0, Double.NaN, 0);
    assertRefused("warp must be from", () -> new Fabric(1, Double.NaN, 1, 1, 1, 0));
    assertRefused("vertex 0 has the coordinate NaN", () -> square(nan, 1, 2));
    assertRefused("centre must be", () -> new Solid.Sphere(nan, 1));
    assertRefused("the wind's speed", () -> Wind.of(nan));
    assertRefused("shift must be", () -> Pose.shifted(0, Double.NaN, 0));
    assertRefused("not a rotation", () -> new Rotation(Vec3.X, Vec3.UP, Vec3.Z.times(2)));
    assertRefused("gravity must be", () -> Scene.of(patch).withGravity(nan));
    assertRefused("names vertex 3 of 3", () -> new TriangleMesh(new float[9], new int[] {0, 1, 3}));
    assertRefused(
        "triangle 0 of the cloth has no area",
        () -> Cloth.of(new TriangleMesh(new float[9], new int[] {0, 1, 2}), Fabric.SILK));
    assertRefused("names vertex 81 of 81", () -> Pin.of(patch, 81));
    assertRefused("holds no vertex", () -> Pin.where(patch, p -> p.y() > 2));
    assertRefused(
        "returns a new cloth",
        () -> Scene.of(patch.withThickness(0.003)).withPins(Pin.of(patch, 0)));
    assertRefused(
        "call withColliders before withPins",
        () -> Scene.of(patch).withPins(Pin.of(patch, 0).following(FLOOR)));
    assertRefused("has 1 and 2", () -> Seam.of(patch, new int[] {0}, patch, new int[] {1, 2}));
    assertRefused("vertex 3 to itself", () -> Seam.of(patch, new int[] {3}, patch, new int[] {3}));
    assertRefused("names vertex 81", () -> Seam.of(patch, new int[] {3}, patch, new int[] {81}));
    assertRefused(
        "a seam names a cloth that isn't in the scene",
        () ->
            Scene.of(patch)
                .withSeams(Seam.of(patch, new int[] {0}, square(Vec3.X, 1, 2), new int[] {0})));
    assertRefused("twice", () -> Scene.of(patch, patch));
    assertRefused(
        "1.0 s follows 2.0 s",
        () ->
            new Keyframes(
                Stream.of(2, 1)
                    .map(time -> new Keyframes.Key(time, Vec3.ZERO, Vec3.ZERO))
                    .toList()));
  }

  @Test
  void aBadCallIsRefusedAndLeavesTheSimulationWhole() {
    Collider body = Collider.of(new Solid.Body(Cloths.slab()));
    Pin carried = Pin.of(patch, 0).following(body);
    float[] broken = new float[24];
    broken[4] = Float.NaN;
    try (Simulation simulation =
        start(Scene.of(patch).withColliders(body, FLOOR).withPins(carried))) {
      assertRefused("but is NaN", () -> simulation.step(Double.NaN));
      assertRefused("within 100 km", () -> simulation.pull(Vec3.all(1e39)));
      assertRefused("the limit is a million", () -> simulation.step(1e9));
      assertRefused("vertex 1 has the coordinate NaN", () -> simulation.setVertices(body, broken));
      assertRefused(
          "takes 24 numbers, but got 3", () -> simulation.setVertices(body, new float[3]));
      assertRefused("only a mesh", () -> simulation.setVertices(FLOOR, broken));
      assertRefused("follows a collider", () -> simulation.move(carried, Pose.START));
      assertRefused("very object", () -> simulation.move(Collider.of(FLOOR.solid()), Pose.START));
      simulation.step(FRAME);
      assertThat(middle(simulation, patch).y()).isBetween(0.99, 1.0);
    }
  }
}
