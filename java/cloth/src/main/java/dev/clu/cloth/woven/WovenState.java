package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Fans;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.Particles;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/** All that a step changes. */
final class WovenState implements Particles {
  /**
   * Each particle starts with up to this speed, in m/s, or cloth that stands exactly upright would
   * stay so.
   */
  private static final double TREMOR = 1e-4;

  /**
   * How deep inside a closed mesh a particle may start and still be put out, in particle spacings.
   */
  private static final double DEEPEST_START = 8;

  private static final int STRIDE_PLANES = 34;

  /**
   * The part of each position that is too small for its float. Without it, slow motion would be
   * lost in short steps.
   */
  final CLBuffer<float[]> remainders;

  /** The planes of what holds throughout a stride; see kernels/woven/shared.cl. */
  final CLBuffer<float[]> strides;

  /** How far each particle's cloth reaches on each side of it. */
  final CLBuffer<float[]> skins;

  /** How far inside a collider each particle was last found. */
  final CLBuffer<float[]> depths;

  /** The positions that forces are measured at, and the buffer for the next step's. */
  CLBuffer<float[]> ahead;

  CLBuffer<float[]> nextAhead;

  private final Layout layout;
  private final CLBuffer<float[]> particles;
  private final CLBuffer<int[]> fans;
  private final float tornLength;

  WovenState(Workspace workspace, Assembly assembly) {
    int count = assembly.particles;
    layout = Layout.of(assembly.particles, 1);
    particles = workspace.floats(layout.stateFloats());
    Random noise = new Random(0);
    layout.write(
        assembly.start::vertex,
        particle -> {
          Vec3 tremor =
              new Vec3(noise.nextDouble(), noise.nextDouble(), noise.nextDouble())
                  .minus(Vec3.all(0.5))
                  .times(TREMOR);
          return assembly.parts.get(assembly.partOf(particle)).cloth().velocity().plus(tremor);
        },
        particles);
    fans = workspace.ints(Fans.of(assembly.start));
    tornLength =
        (float) assembly.largest(part -> 4 * part.spacing() * (1 + part.cloth().tearStrain()));
    remainders = workspace.floats(3L * layout.pitch());
    strides = workspace.floats((long) STRIDE_PLANES * layout.pitch());
    float[] packedSkins = new float[count];
    for (Assembly.Part part : assembly.parts) {
      int first = part.firstParticle();
      Arrays.fill(packedSkins, first, first + part.particles(), (float) part.skin());
    }
    skins = workspace.floats(packedSkins);
    depths = workspace.floats(count);
    depths.fill(new float[] {(float) (DEEPEST_START * assembly.gap())});
    float[] start = new float[4 * layout.pitch()];
    IntStream.range(0, count)
        .forEach(particle -> assembly.start.vertex(particle).store(start, 4 * particle));
    ahead = workspace.floats(start);
    nextAhead = workspace.floats(start);
  }

  /** Makes the positions that a step has just written the present ones. */
  void flip() {
    CLBuffer<float[]> written = nextAhead;
    nextAhead = ahead;
    ahead = written;
  }

  @Override
  public CLBuffer<float[]> particles() {
    return particles;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public CLBuffer<int[]> fans() {
    return fans;
  }

  @Override
  public float tornLength() {
    return tornLength;
  }
}
