package dev.clu.cloth.solver;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Grouping;
import dev.clu.cloth.mesh.MassScaling;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.VibrationMode;
import dev.clu.cloth.scene.SpringFabric;
import java.util.Arrays;
import java.util.Map;

/** The springs and masses of a mesh, for kernels/springs/step_mesh.cl. */
final class MeshNetwork implements SpringNetwork {
  private final MeshSprings springs;
  private final double damping;
  private final double tearStrain;
  private final Grouping links;
  private final double[] masses;
  private final double stiffest;
  private final CLBuffer<int[]> starts;
  private final CLBuffer<int[]> others;

  MeshNetwork(Workspace workspace, TriangleMesh mesh, SpringFabric fabric, double tearStrain) {
    this.tearStrain = tearStrain;
    damping = fabric.damping();
    springs = new MeshSprings(mesh, fabric);
    links = new Grouping(mesh.vertexCount(), springs.ends.length, end -> springs.ends[end]);
    starts = workspace.ints(links.starts);
    others = workspace.ints(Arrays.stream(links.items).map(end -> springs.ends[end ^ 1]).toArray());

    double[] loads = new double[mesh.vertexCount()];
    for (int end = 0; end < springs.ends.length; end++) {
      loads[springs.ends[end]] +=
          Math.max(Math.max(springs.rates[end / 2], springs.elasticRates[end / 2]), 0);
    }
    masses = new double[mesh.vertexCount()];
    for (int corner = 0; corner < 3 * mesh.triangleCount(); corner++) {
      masses[mesh.at(corner)] += fabric.density() * mesh.triangle(corner / 3).area() / 3;
    }
    // Gershgorin's bound on the eigenvalues.
    stiffest = 2 * MassScaling.apply(masses, loads);
  }

  @Override
  public VibrationMode stiffestMode() {
    return new VibrationMode(stiffest, stiffest * damping);
  }

  @Override
  public double mass(int particle) {
    return masses[particle];
  }

  @Override
  public long springCount() {
    return links.items.length;
  }

  @Override
  public Stepper stepper(Physics physics) {
    float[] packed =
        Vec3.pack(
            links.items.length,
            link -> {
              int end = links.items[link];
              return new Vec3(
                      springs.rates[end / 2],
                      springs.preloads[end / 2],
                      springs.elasticRates[end / 2] * damping)
                  .times(1 / masses[springs.ends[end]]);
            });
    return physics.stepper(
        "step_mesh",
        Map.of(),
        Workspace.covering(masses.length),
        1,
        starts,
        others,
        physics.workspace.floats(packed));
  }

  @Override
  public Runnable tearing(Physics physics, State state) {
    float[] lengths = new float[links.items.length];
    for (int link = 0; link < lengths.length; link++) {
      lengths[link] = (float) (springs.threadLengths[links.items[link] / 2] * (1 + tearStrain));
    }
    Workspace workspace = physics.workspace;
    CLBuffer<float[]> tornLengths = workspace.floats(lengths);
    CLKernel tear = workspace.kernel("springs/tear.cl", "tear_mesh");
    return () ->
        workspace.launch(
            tear,
            state.eachParticle(),
            state.particles(),
            state.layout(),
            starts,
            others,
            tornLengths,
            physics.intact);
  }
}
