package dev.clu.cloth.draw;

import dev.clu.cloth.geometry.TriangleMesh;

/**
 * The cloth's part of a {@link Surface}, which follows the particles with kernels/draw/follow.cl.
 */
interface Follower {
  String FILE = "draw/follow.cl";

  /** Returns its triangles at rest, in metres, with x and y along the pattern's threads. */
  TriangleMesh rest();

  /** Queues the move of its points and normals to where the particles now are. */
  void follow(Surface surface);
}
