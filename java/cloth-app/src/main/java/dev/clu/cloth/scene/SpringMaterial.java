package dev.clu.cloth.scene;

/** A material of version 1: a fabric in physical units, or a grid's springs outright. */
public sealed interface SpringMaterial extends Material permits SpringFabric, GridSprings {
  /** Returns the springs of a grid of this material. */
  GridSprings springs(double spacing);
}
