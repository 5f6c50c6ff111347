package dev.clu.cloth.woven;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.particles.Particles;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Removes the triangles that are stretched too far, with kernels/woven/tear.cl. */
final class Tearing {
  /** For each triangle, whether it has torn. */
  final CLBuffer<int[]> isTorn;

  private final Workspace workspace;
  private final int triangles;
  private final CLKernel tear;

  /** The length at which each side of each triangle tears. */
  private final CLBuffer<float[]> limits;

  Tearing(Workspace workspace, Assembly assembly) {
    this.workspace = workspace;
    triangles = assembly.triangles;
    tear = workspace.kernel("woven/tear.cl", "tear");
    isTorn = workspace.ints(triangles);
    float[] lengths = new float[3 * triangles];
    for (Assembly.Part part : assembly.parts) {
      TriangleMesh rest = part.rest();
      for (int side = 0; side < 3 * rest.triangleCount(); side++) {
        double length =
            rest.vertex(rest.at(side)).distanceTo(rest.vertex(rest.at(Corners.next(side))));
        lengths[3 * part.firstTriangle() + side] =
            (float) (length * (1 + part.cloth().tearStrain()));
      }
    }
    limits = workspace.floats(lengths);
  }

  /** Waits for the device, and returns which of a cloth's triangles have torn. */
  BitSet readTorn(Assembly.Part part) {
    int[] flags = new int[part.rest().triangleCount()];
    isTorn.read(part.firstTriangle(), flags, 0, flags.length);
    BitSet torn = new BitSet();
    IntStream.range(0, flags.length).filter(triangle -> flags[triangle] != 0).forEach(torn::set);
    return torn;
  }

  void tear(Particles state, Elements elements) {
    workspace.launch(
        tear,
        Workspace.covering(triangles),
        state.particles(),
        state.layout(),
        triangles,
        elements.patchParticles,
        limits,
        elements.cornerPlaces,
        elements.blocks,
        isTorn);
  }
}
