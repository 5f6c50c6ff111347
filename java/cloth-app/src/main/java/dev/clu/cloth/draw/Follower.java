package dev.clu.cloth.draw;

import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.particles.Particles;

/**
 * Moves the cloth's vertices in a {@link Surface} to follow the simulated particles, with
 * kernels/draw/follow.cl.
 */
interface Follower {
  String FILE = "draw/follow.cl";

  /** Returns the cloth's triangles at rest, in metres, with x and y along the pattern's threads. */
  TriangleMesh rest();

  /**
   * Queues the kernels that update the cloth's points and normals, which start at {@code first}.
   */
  void follow(Particles state, Surface surface, int first);
}
