package dev.clu.cloth.bench;

import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.World;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * {@code drape} in plain Java, as a baseline: a band of rows for each core, and each spring
 * evaluated once. The JIT vectorises only short loops that use one index on whole arrays, so each
 * coordinate of each row is an array, and the work is many such loops. That is about three times as
 * fast as one.
 */
final class JavaLoop {
  /** The column and row offsets of the six springs that lead from a particle to later ones. */
  private static final int[][] SPRING_OFFSETS = {{1, 0}, {2, 0}, {-1, 1}, {0, 1}, {1, 1}, {0, 2}};

  /** The arrays of a row: x, y and z, and then their velocities. */
  private static final int PLANES = 6;

  private final SceneSpec scene;
  private final int size;
  private final float step;
  private final GridSprings springs;
  private final List<Band> bands;
  private float[][][] state;
  private float[][][] next;

  JavaLoop(SceneSpec drape, double step) {
    scene = drape;
    this.step = (float) step;
    size = ((Sheet) drape.shape()).size();
    springs = (GridSprings) drape.cloth().material();
    state = new float[size][PLANES][size];
    next = new float[size][PLANES][size];
    int cores = Runtime.getRuntime().availableProcessors();
    bands =
        IntStream.range(0, cores)
            .mapToObj(b -> new Band(b * size / cores, (b + 1) * size / cores))
            .toList();
    reset();
  }

  void reset() {
    for (int i = 0; i < size * size; i++) {
      float[] start = Arrays.copyOf(scene.shape().start(i).toFloats(), PLANES);
      for (int k = 0; k < PLANES; k++) {
        state[i / size][k][i % size] = start[k];
      }
    }
  }

  Vec3 position(int column, int row) {
    return new Vec3(state[row][0][column], state[row][1][column], state[row][2][column]);
  }

  void step(int steps) {
    for (int s = 0; s < steps; s++) {
      bands.parallelStream().forEach(Band::step);
      float[][][] old = state;
      state = next;
      next = old;
    }
  }

  /** One thread's rows, and its scratch. */
  private final class Band {
    private final int top;
    private final int bottom;

    /** The accelerations of three rows, as a ring. */
    private final float[][][] pulls = new float[3][3][size];

    private final float[][] spans = new float[PLANES][size];
    private final float[] shifted = new float[size];
    private final float[] inverse = new float[size];
    private final float[] tension = new float[size];

    Band(int top, int bottom) {
      this.top = top;
      this.bottom = bottom;
    }

    void step() {
      Arrays.stream(pulls).flatMap(Arrays::stream).forEach(plane -> Arrays.fill(plane, 0));
      for (int row = Math.max(top - 2, 0); row < bottom; row++) {
        for (int[] offset : SPRING_OFFSETS) {
          if (row + offset[1] >= top && row + offset[1] < size) {
            pull(row, offset[0], offset[1]);
          }
        }
        if (row >= top) {
          advance(state[row], pulls[row % 3], next[row]);
        }
        for (float[] plane : pulls[row % 3]) {
          Arrays.fill(plane, 0);
        }
      }
    }

    private void pull(int row, int across, int down) {
      Spring spring =
          Math.abs(across) + down == 1
              ? springs.stretch()
              : across * down == 0 ? springs.bend() : springs.shear();
      for (int k = 0; k < PLANES; k++) {
        mix(spans[k], shift(state[row + down][k], across), state[row][k], -1);
      }
      dot(inverse, spans[0], spans[1], spans[2], spans[0], spans[1], spans[2]);
      invertRoots(inverse);
      dot(tension, spans[0], spans[1], spans[2], spans[3], spans[4], spans[5]);
      tensions(
          tension,
          inverse,
          (float) spring.rate(),
          (float) spring.preload(),
          (float) spring.damping());
      Arrays.fill(tension, across < 0 ? 0 : size - across, across < 0 ? -across : size, 0);
      for (int k = 0; k < 3; k++) {
        float[] there = pulls[(row + down) % 3][k];
        pullOn(pulls[row % 3][k], spans[k], tension);
        mix(there, there, shift(spans[k], -across), -1);
      }
    }

    /** Returns the values from {@code by} places on, with zeros beyond the ends. */
    private float[] shift(float[] values, int by) {
      if (by == 0) {
        return values;
      }
      System.arraycopy(values, Math.max(by, 0), shifted, Math.max(-by, 0), size - Math.abs(by));
      Arrays.fill(shifted, by < 0 ? 0 : size - by, by < 0 ? -by : size, 0);
      return shifted;
    }

    private void advance(float[][] old, float[][] pulled, float[][] fresh) {
      World world = scene.world();
      float[] gravity = world.gravity().toFloats();
      for (int k = 0; k < 3; k++) {
        accelerate(
            fresh[3 + k],
            old[3 + k],
            pulled[k],
            gravity[k],
            step,
            (float) Math.exp(-world.drag() * step));
      }
      float radius = (float) ((Solid.Sphere) world.colliders().get(0).solid()).radius();
      dot(inverse, old[0], old[1], old[2], old[0], old[1], old[2]);
      dot(tension, old[0], old[1], old[2], fresh[3], fresh[4], fresh[5]);
      for (int i = 0; i < size; i++) {
        if (inverse[i] <= radius * radius && tension[i] < 0) {
          for (int k = 0; k < 3; k++) {
            fresh[3 + k][i] -= tension[i] / inverse[i] * old[k][i];
          }
        }
      }
      for (int k = 0; k < 3; k++) {
        mix(fresh[k], old[k], fresh[3 + k], step);
      }
    }
  }

  private static void mix(float[] out, float[] a, float[] b, float factor) {
    for (int i = 0; i < out.length; i++) {
      out[i] = a[i] + b[i] * factor;
    }
  }

  private static void dot(
      float[] out, float[] ax, float[] ay, float[] az, float[] bx, float[] by, float[] bz) {
    for (int i = 0; i < out.length; i++) {
      out[i] = ax[i] * bx[i] + ay[i] * by[i] + az[i] * bz[i];
    }
  }

  private static void invertRoots(float[] squares) {
    for (int i = 0; i < squares.length; i++) {
      squares[i] = 1 / (float) Math.sqrt(squares[i]);
    }
  }

  private static void tensions(
      float[] parting, float[] inverse, float rate, float preload, float damping) {
    for (int i = 0; i < parting.length; i++) {
      parting[i] = rate - (preload - damping * parting[i] * inverse[i]) * inverse[i];
    }
  }

  /** Turns each span into its spring's pull, and adds that to the near end. */
  private static void pullOn(float[] near, float[] span, float[] tension) {
    for (int i = 0; i < near.length; i++) {
      span[i] *= tension[i];
      near[i] += span[i];
    }
  }

  private static void accelerate(
      float[] out, float[] velocity, float[] pull, float gravity, float step, float kept) {
    for (int i = 0; i < out.length; i++) {
      out[i] = (velocity[i] + (pull[i] + gravity) * step) * kept;
    }
  }
}
