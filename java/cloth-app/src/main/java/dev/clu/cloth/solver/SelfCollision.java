package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.Particles;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** Keeps the cloth from passing through itself, with kernels/springs/self_collision.cl. */
final class SelfCollision {
  /** The share of the stability bound that is left for the contacts between layers. */
  static final double STABILITY_SHARE = 0.5;

  /**
   * A speed in m/s that limits the step: at this speed, a particle must move no more than one
   * thickness in a step. Contacts are stiffer when the step is shorter.
   */
  private static final double FIRMNESS = 60;

  private static final String FILE = "springs/self_collision.cl";
  private static final int MIN_BUCKETS = 4096;

  private final Workspace workspace;
  private final Particles state;
  private final float thickness;
  private final float friction;
  private final int buckets;
  private final CLKernel binParticles;
  private final CLKernel repel;
  private final CLBuffer<float[]> nodes;
  private final CLBuffer<float[]> velocities;
  private final CLBuffer<float[]> starts;
  private CLBuffer<int[]> heads;
  private CLBuffer<int[]> nextHeads;

  /** Takes the particles' starts, by which it tells neighbours, and their masses in any unit. */
  SelfCollision(
      Workspace workspace,
      Particles state,
      double thickness,
      double friction,
      IntFunction<Vec3> start,
      IntToDoubleFunction mass) {
    this.workspace = workspace;
    this.state = state;
    this.thickness = (float) thickness;
    this.friction = (float) friction;
    int count = state.layout().particles();
    buckets = Math.max(MIN_BUCKETS, 8 * Integer.highestOneBit(count));
    binParticles = workspace.kernel(FILE, "bin_particles");
    repel = workspace.kernel(FILE, "repel");
    nodes = workspace.floats(4L * count);
    velocities = workspace.floats(4L * count);
    float[] packed = new float[4 * count];
    for (int particle = 0; particle < count; particle++) {
      start.apply(particle).store(packed, 4 * particle);
      packed[4 * particle + 3] = (float) mass.applyAsDouble(particle);
    }
    starts = workspace.floats(packed);
    heads = workspace.ints(buckets);
    heads.fill(new int[] {-1});
    nextHeads = workspace.ints(buckets);
  }

  static double longestStep(double layerThickness) {
    return layerThickness / FIRMNESS;
  }

  /** Queues the pushes of the next {@code step} seconds. */
  void repel(double step) {
    CLRange range = state.eachParticle();
    Layout layout = state.layout();
    workspace.launch(
        binParticles,
        range,
        state.particles(),
        layout,
        thickness,
        buckets,
        heads,
        nextHeads,
        nodes,
        velocities);
    workspace.launch(
        repel,
        range,
        state.particles(),
        layout,
        thickness,
        buckets,
        heads,
        nodes,
        velocities,
        starts,
        friction,
        (float) (1 / step));
    CLBuffer<int[]> emptied = nextHeads;
    nextHeads = heads;
    heads = emptied;
  }
}
