package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Grouping;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.particles.Layout;
import dev.clu.cloth.particles.VibrationMode;
import java.util.List;

/**
 * What depends on the fabrics: the triangles' constants on the device, and the steps that they
 * allow.
 */
final class Elements implements AutoCloseable {
  /** The share of the stability bound that a step may take. */
  private static final double SAFETY = 0.9;

  /**
   * The most that a thread's strain lags its force, in undamped steps. More would cost steps, to
   * damp what nobody can see.
   */
  private static final double THREAD_LAG = 0.1;

  /**
   * The radians through which the fastest wrinkle may vibrate in a stride, and in the lag of its
   * damping.
   */
  private static final double WRINKLE_STRIDE = 0.8;

  private static final double WRINKLE_LAG = 0.4;

  final Workspace workspace;
  final List<Fabric> fabrics;
  final double[] masses;
  final double longestStep;
  final double longestStride;

  /** The planes of each particle's fabric. */
  final CLBuffer<float[]> weaves;

  final CLBuffer<int[]> sliceStarts;
  final CLBuffer<int[]> blocks;
  final CLBuffer<int[]> cornerPlaces;
  final CLBuffer<int[]> patchParticles;
  final CLBuffer<int[]> neighbours;
  final CLBuffer<float[]> patches;

  /** For each particle, the entries of {@link #patchParticles} that name it. */
  final CLBuffer<int[]> entryStarts;

  final CLBuffer<int[]> entries;

  /** Each particle's inverse mass, and the lag of its bending. */
  final CLBuffer<float[]> responses;

  /** Takes over {@code workspace}. The threads may use {@code share} of the stability bound. */
  Elements(Workspace workspace, Assembly assembly, List<Fabric> fabrics, double share) {
    this.workspace = workspace;
    this.fabrics = List.copyOf(fabrics);
    Membrane membrane = new Membrane(assembly, fabrics);
    masses = membrane.masses;
    Bending bending = new Bending(assembly, fabrics, masses);
    double wrinkle = 1 / Math.sqrt(bending.stiffest);
    double damping = fabrics.stream().mapToDouble(Fabric::damping).max().orElseThrow();
    double threadLag = Math.min(damping, THREAD_LAG * 2 / Math.sqrt(membrane.stiffest));
    double bendLag = Math.min(damping, WRINKLE_LAG * wrinkle);
    // Bending is measured half a stride ahead, which counts as that much stiffness again.
    longestStep =
        new VibrationMode(
                membrane.stiffest + 2 * bending.stiffest,
                threadLag * membrane.stiffest + bendLag * bending.stiffest)
            .stableStep(Math.min(SAFETY, share));
    longestStride = WRINKLE_STRIDE * wrinkle;

    int pitch = Layout.of(assembly.particles, 1).pitch();
    float[] packedWeaves = new float[4 * pitch];
    float[] packedResponses = new float[2 * assembly.particles];
    for (int i = 0; i < assembly.particles; i++) {
      Fabric fabric = fabrics.get(assembly.partOf(i));
      packedWeaves[i] = (float) fabric.warp();
      packedWeaves[pitch + i] = (float) fabric.weft();
      packedWeaves[2 * pitch + i] = (float) fabric.shear();
      packedWeaves[3 * pitch + i] = (float) Math.min(fabric.damping(), threadLag);
      packedResponses[2 * i] = (float) (1 / masses[i]);
      packedResponses[2 * i + 1] = (float) Math.min(fabric.damping(), bendLag);
    }
    weaves = workspace.floats(packedWeaves);
    responses = workspace.floats(packedResponses);
    sliceStarts = workspace.ints(membrane.sliceStarts);
    blocks = workspace.ints(membrane.packed);
    cornerPlaces = workspace.ints(membrane.places);
    patchParticles = workspace.ints(bending.particles);
    neighbours = workspace.ints(bending.neighbours);
    patches = workspace.floats(bending.constants);
    Grouping byParticle =
        new Grouping(
            assembly.particles, bending.particles.length, entry -> bending.particles[entry]);
    entryStarts = workspace.ints(byParticle.starts);
    entries = workspace.ints(byParticle.items);
  }

  @Override
  public void close() {
    workspace.close();
  }
}
