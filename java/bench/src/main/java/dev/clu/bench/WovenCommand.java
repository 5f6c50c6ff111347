package dev.clu.bench;

import dev.clu.CLU;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.simulation.Simulation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench woven}: times the cloth library on a square metre of cotton, which starts level. */
@Command(name = "woven", description = "Times large cloths of cotton, on pegs and on a ball.")
final class WovenCommand implements Runnable {
  private static final double FRAME = 1.0 / 60;
  private static final Vec3 CORNER = new Vec3(-0.5, 0.57, -0.5);

  @Option(
      names = "--size",
      description =
          "The vertices along a side; half as many with contact (default: ${DEFAULT-VALUE}).")
  int size = 256;

  @Option(names = "--frames", description = "The frames of each scene (default: ${DEFAULT-VALUE}).")
  int frames = 180;

  @Override
  public void run() {
    try (CLU clu = CLU.open()) {
      System.out.println(clu.getDevice().getName() + "\n");
      System.out.println(
          "| Scene | Vertices | Steps a frame | Frames a second | Slowest frame, ms |");
      System.out.println("|---|--:|--:|--:|--:|");
      play(clu, "An irregular mesh on two pegs", onPegs(irregularMesh()));
      play(clu, "A sheet on two pegs", onPegs(sheet(size)));
      play(clu, "A sheet on a ball, with self-contact", onBall(sheet(size / 2)));
    }
  }

  private static Cloth sheet(int side) {
    return Cloth.sheet(CORNER, Vec3.X, Vec3.Z, side, side, Fabric.COTTON);
  }

  /** Its cells are cut along either diagonal, and its inner vertices stray a fifth of a cell. */
  private Cloth irregularMesh() {
    Random random = new Random(1);
    List<Vec3> vertices = new ArrayList<>();
    IntStream.Builder corners = IntStream.builder();
    for (int row = 0; row < size; row++) {
      for (int column = 0; column < size; column++) {
        vertices.add(CORNER.plus(new Vec3(stray(column, random), 0, stray(row, random))));
        int first = row * size + column;
        if (row < size - 1 && column < size - 1) {
          IntStream offsets =
              random.nextBoolean()
                  ? IntStream.of(0, size, 1, size + 1, 1, size)
                  : IntStream.of(0, size, size + 1, 0, size + 1, 1);
          offsets.forEach(offset -> corners.add(first + offset));
        }
      }
    }
    return Cloth.of(TriangleMesh.of(vertices, corners.build().toArray()), Fabric.COTTON);
  }

  private double stray(int line, Random random) {
    boolean isInner = line > 0 && line < size - 1;
    return (line + (isInner ? random.nextDouble(-0.2, 0.2) : 0)) / (size - 1);
  }

  private Scene onPegs(Cloth cloth) {
    return Scene.of(cloth).withPins(Pin.of(cloth, 0, size - 1));
  }

  private static Scene onBall(Cloth cloth) {
    return Scene.of(cloth)
        .withColliders(
            Collider.of(new Solid.Sphere(new Vec3(0.02, 0.24, 0.07), 0.24)),
            Collider.of(new Solid.Plane(Vec3.ZERO, Vec3.UP)))
        .withSelfCollision(0.4);
  }

  /** Times each frame until its positions are in Java, after one that builds the kernels. */
  private void play(CLU clu, String name, Scene scene) {
    Cloth cloth = scene.cloths().get(0);
    try (Simulation simulation = Simulation.start(clu, scene)) {
      double[] seconds = new double[frames];
      for (int frame = -1; frame < frames; frame++) {
        long start = System.nanoTime();
        simulation.step(FRAME);
        simulation.getPositions(cloth);
        seconds[Math.max(frame, 0)] = (System.nanoTime() - start) * 1e-9;
      }
      System.out.printf(
          Locale.ROOT,
          "| %s | %,d | %.0f | %.1f | %.1f |%n",
          name,
          cloth.rest().vertexCount(),
          Math.ceil(FRAME / simulation.getLongestStep()),
          frames / Arrays.stream(seconds).sum(),
          1e3 * Arrays.stream(seconds).max().orElseThrow());
    }
  }
}
