package dev.clu.cloth.simulation;

import dev.clu.CLU;
import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Small cloths for the tests, and the device that they share. */
final class Cloths {
  static final double FRAME = 1.0 / 60;
  static final double GRAVITY = 9.8;
  static final Vec3 DOWN = Vec3.UP.times(-1);
  static final Collider FLOOR = Collider.of(new Solid.Plane(Vec3.ZERO, Vec3.UP));

  private Cloths() {}

  static Simulation start(Scene scene) {
    return Simulation.start(CLU.shared(), scene);
  }

  static void run(Simulation simulation, double seconds) {
    for (int frame = 0; frame < Math.round(seconds / FRAME); frame++) {
      simulation.step(FRAME);
    }
  }

  /** Does {@link #run}, and checks every frame for crossings. */
  static void runUncrossed(Simulation simulation, double seconds) {
    for (int frame = 0; frame < Math.round(seconds / FRAME); frame++) {
      simulation.step(FRAME);
      int crossings = Crossings.in(simulation);
      if (crossings > 0) {
        throw new AssertionError(crossings + " crossings after " + simulation.getTime() + " s");
      }
    }
  }

  /** Returns a cloth that starts turned about its middle, by degrees about x, y and z. */
  static Cloth turned(Cloth cloth, Vec3 degrees) {
    Pose pose = new Pose(Vec3.ZERO, Rotation.ofDegrees(degrees));
    TriangleMesh start = cloth.start();
    Vec3 pivot = start.bounds().centre();
    return cloth.withStart(Vec3.pack(start.vertexCount(), i -> pose.apply(start.vertex(i), pivot)));
  }

  /** Returns the vertices of the scene's first cloth after so long. */
  static List<Vec3> after(double seconds, Scene scene) {
    try (Simulation simulation = start(scene)) {
      run(simulation, seconds);
      return points(simulation.getPositions(scene.cloths().get(0)));
    }
  }

  static List<Vec3> points(float[] values) {
    return IntStream.range(0, values.length / 3).mapToObj(i -> Vec3.at(values, i)).toList();
  }

  static Vec3 middle(Simulation simulation, Cloth cloth) {
    List<Vec3> points = points(simulation.getPositions(cloth));
    return points.stream().reduce(Vec3.ZERO, Vec3::plus).times(1.0 / points.size());
  }

  /** Returns a level square of cotton around {@code centre}. */
  static Cloth square(Vec3 centre, double side, int size) {
    Vec3 corner = centre.minus(new Vec3(side / 2, 0, side / 2));
    return Cloth.sheet(corner, Vec3.X.times(side), Vec3.Z.times(side), size, size, Fabric.COTTON);
  }

  /**
   * Returns a sheet as a modelling program might: each cell is cut along either diagonal, and the
   * vertices inside it are out of line, from the third row on.
   */
  static Cloth irregular(Cloth sheet, int columns) {
    Random random = new Random(7);
    TriangleMesh grid = sheet.rest();
    int rows = grid.vertexCount() / columns;
    Vec3 across = grid.vertex(1).minus(grid.vertex(0));
    Vec3 down = grid.vertex(columns).minus(grid.vertex(0));
    List<Vec3> vertices = new ArrayList<>();
    IntStream.Builder corners = IntStream.builder();
    for (int i = 0; i < grid.vertexCount(); i++) {
      boolean hasCell = i % columns < columns - 1 && i / columns < rows - 1;
      double reach = hasCell && i % columns > 0 && i / columns > 1 ? 0.4 : 0;
      vertices.add(
          grid.vertex(i)
              .plus(across.times(reach * (random.nextDouble() - 0.5)))
              .plus(down.times(reach * (random.nextDouble() - 0.5))));
      int[] cell = {i, i + columns, i + columns + 1, i + 1};
      int turn = random.nextInt(2);
      IntStream.of(0, 1, 2, 0, 2, 3)
          .filter(k -> hasCell)
          .forEach(k -> corners.add(cell[(k + turn) % 4]));
    }
    return Cloth.of(TriangleMesh.of(vertices, corners.build().toArray()), sheet.fabric())
        .withGrain(sheet.grain());
  }

  /** Returns the strain of the most stretched edge. */
  static double worstStrain(Cloth cloth, float[] positions) {
    TriangleMesh rest = cloth.rest();
    return IntStream.range(0, 3 * rest.triangleCount())
        .mapToDouble(
            corner -> {
              int a = rest.at(corner);
              int b = rest.at(Corners.next(corner));
              return Vec3.at(positions, a).distanceTo(Vec3.at(positions, b))
                      / rest.vertex(a).distanceTo(rest.vertex(b))
                  - 1;
            })
        .max()
        .orElseThrow();
  }

  /**
   * Returns a closed box with sides of 1, 0.1 and 1, whose top is at y = 0. Its faces point
   * inwards.
   */
  static TriangleMesh slab() {
    Solid.Box box = new Solid.Box(new Vec3(0, -0.05, 0), new Vec3(1, 0.1, 1), Rotation.NONE);
    int[] quads = {0, 2, 6, 4, 1, 5, 7, 3, 0, 4, 5, 1, 2, 3, 7, 6, 0, 1, 3, 2, 4, 6, 7, 5};
    int[] corners =
        IntStream.range(0, 6)
            .flatMap(quad -> IntStream.of(0, 1, 2, 0, 2, 3).map(k -> quads[4 * quad + k]))
            .toArray();
    return TriangleMesh.of(IntStream.range(0, 8).mapToObj(box::corner).toList(), corners);
  }
}
