package dev.clu.cloth.scene;

/** What a cloth is made of: a fabric in physical units, or a grid's springs outright. */
public sealed interface Material permits Fabric, GridSprings {
  /** Returns the springs of a grid of this material. */
  GridSprings springs(double spacing);
}
