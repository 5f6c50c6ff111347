package dev.clu.cloth.particles;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Vec3;
import java.util.Comparator;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A patch of cloth that the user is dragging, which kernels/cloth/grab.cl pulls to a target. */
public final class Grab implements AutoCloseable {
  /** The patch's radius, as a share of the cloth's size. */
  private static final double RADIUS = 0.035;

  /** The most steps that may pass between pulls. */
  public static final int PERIOD = 2;

  /** The seconds in which the patch closes most of the way to its target. */
  private static final double LAG = 0.02;

  private final Workspace workspace;
  private final Particles state;
  private final CLKernel pull;
  private final CLBuffer<int[]> held;

  /**
   * The vector from the grabbed point to the nearest particle, which is the one that is steered.
   */
  private final Vec3 offset;

  private Vec3 target;

  /** Takes the particles near {@code point}, and at least the nearest. */
  public Grab(Device device, Particles state, float[] positions, Vec3 point, double clothSize) {
    this.state = state;
    workspace = new Workspace(device);
    pull = workspace.kernel("cloth/grab.cl", "pull");
    ToDoubleFunction<Integer> distance = particle -> Vec3.at(positions, particle).distanceTo(point);
    int count = positions.length / 3;
    int nearest =
        IntStream.range(0, count).boxed().min(Comparator.comparingDouble(distance)).orElseThrow();
    IntStream others =
        IntStream.range(0, count)
            .filter(
                particle ->
                    particle != nearest && distance.applyAsDouble(particle) < RADIUS * clothSize);
    held = workspace.ints(IntStream.concat(IntStream.of(nearest), others).toArray());
    target = Vec3.at(positions, nearest);
    offset = target.minus(point);
  }

  public void moveTo(Vec3 point) {
    target = point.plus(offset);
  }

  /** Queues a pull, for a solver whose steps take {@code step} seconds. */
  public void pull(double step) {
    int count = (int) held.getLength();
    float rate = (float) (1 / Math.max(LAG, 2 * PERIOD * step));
    workspace.launch(
        pull,
        Workspace.covering(count),
        state.particles(),
        state.layout(),
        held,
        count,
        target.toFloats(),
        rate);
  }

  @Override
  public void close() {
    workspace.close();
  }
}
