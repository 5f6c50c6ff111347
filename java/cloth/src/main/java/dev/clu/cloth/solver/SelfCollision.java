package dev.clu.cloth.solver;

import static java.util.Objects.requireNonNull;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Cloth;

/** Keeps the cloth from passing through itself, with kernels/cloth/self_collision.cl. */
final class SelfCollision {
  /** The share of the stability bound that is left for the contacts between layers. */
  static final double STABILITY_SHARE = 0.5;

  /**
   * A speed in m/s that limits the step: at this speed, a particle must move no more than one
   * thickness in a step. Contacts are stiffer when the step is shorter.
   */
  private static final double FIRMNESS = 60;

  private static final String FILE = "cloth/self_collision.cl";
  private static final int MIN_BUCKETS = 4096;

  private final Workspace workspace;
  private final State state;
  private final float thickness;
  private final float friction;
  private final float stepRate;
  private final int buckets;
  private final CLKernel binParticles;
  private final CLKernel repel;
  private final CLBuffer<float[]> nodes;
  private final CLBuffer<float[]> velocities;
  private final CLBuffer<float[]> starts;
  private CLBuffer<int[]> heads;
  private CLBuffer<int[]> nextHeads;

  SelfCollision(Workspace workspace, State state, Cloth cloth, SpringNetwork network, double step) {
    this.workspace = workspace;
    this.state = state;
    thickness = (float) cloth.layerThickness();
    friction = requireNonNull(cloth.selfFriction()).floatValue();
    stepRate = (float) (1 / step);
    int count = cloth.shape().particles();
    buckets = Math.max(MIN_BUCKETS, 8 * Integer.highestOneBit(count));
    binParticles = workspace.kernel(FILE, "bin_particles");
    repel = workspace.kernel(FILE, "repel");
    nodes = workspace.floats(4L * count);
    velocities = workspace.floats(4L * count);
    float[] packed = new float[4 * count];
    for (int particle = 0; particle < count; particle++) {
      cloth.shape().start(particle).store(packed, 4 * particle);
      packed[4 * particle + 3] = (float) network.mass(particle);
    }
    starts = workspace.floats(packed);
    heads = workspace.ints(buckets);
    heads.fill(new int[] {-1});
    nextHeads = workspace.ints(buckets);
  }

  static double longestStep(Cloth cloth) {
    return cloth.layerThickness() / FIRMNESS;
  }

  Effect effect() {
    return new Effect(1, seconds -> launch());
  }

  private void launch() {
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
        stepRate);
    CLBuffer<int[]> emptied = nextHeads;
    nextHeads = heads;
    heads = emptied;
  }
}
