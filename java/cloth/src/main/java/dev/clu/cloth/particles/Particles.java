package dev.clu.cloth.particles;

import dev.clu.CLBuffer;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.mesh.Fans;
import org.jspecify.annotations.Nullable;

/** Particles on a device, as kernels/cloth/particles.cl reads them. */
public interface Particles {
  /** Returns the buffer that holds them. It is valid only until the next step. */
  CLBuffer<float[]> particles();

  Layout layout();

  /** Returns the {@link Fans} of a mesh; null for a sheet. */
  @Nullable CLBuffer<int[]> fans();

  /** Returns the distance beyond which a neighbour has been torn away. */
  float tornLength();

  /** Returns the range of a kernel that has a work-item for each particle. */
  default CLRange eachParticle() {
    return Workspace.covering(layout().particles());
  }
}
