package dev.clu.cloth;

import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Sheet.Pin;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.scene.World.Solid;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Small scenes with known answers. */
public final class TestScenes {
  private TestScenes() {}

  /** Returns a level sheet that is {@code width} across, around {@code centre}. */
  public static Sheet level(int size, double width, Vec3 centre, Pin... pins) {
    return new Sheet(
        size,
        (column, row) ->
            centre.plus(
                new Vec3(column / (size - 1.0) - 0.5, 0, row / (size - 1.0) - 0.5).times(width)),
        List.of(pins));
  }

  /** Returns springs that are all at rest in a flat sheet, and all have the same rate. */
  public static Material equalSprings(double spacing, double rate, double damping) {
    double diagonal = Math.sqrt(2) * spacing;
    return new Material(
        new Spring(rate * spacing, spacing, damping),
        new Spring(rate * diagonal, diagonal, damping),
        new Spring(rate * 2 * spacing, 2 * spacing, damping));
  }

  /** Returns a world with no air and nothing to touch. */
  public static World empty(Vec3 gravity) {
    return new World(gravity, 0, null, null, new Solid(0));
  }

  /** Returns a scene with a given step, of which each is a frame. */
  public static Scene of(Sheet sheet, Material material, World world, double step) {
    return new Scene(sheet, material, world, new Timing(step, 1), new Scene.Focus(Vec3.ZERO, 1));
  }

  /** Returns one particle's part of the solver's positions or velocities. */
  public static Vec3 particle(float[] values, int index) {
    return new Vec3(values[3 * index], values[3 * index + 1], values[3 * index + 2]);
  }

  public static Stream<Vec3> particles(float[] values) {
    return IntStream.range(0, values.length / 3).mapToObj(index -> particle(values, index));
  }
}
