package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Bounds;
import dev.clu.cloth.geometry.Vec3;
import java.util.List;

/** Where a cloth's particles start, and which of them are pinned there. */
public sealed interface Shape permits Sheet, Garment {
  int particles();

  Vec3 start(int particle);

  /** Returns the particles that never move. */
  List<Integer> pins();

  /** Returns the typical distance between neighbouring particles. */
  double spacing();

  /** Returns a box that holds it at the start, or nearly. */
  Bounds bounds();

  /**
   * Returns how far a sharp collider can reach in between particles: their spacing, but at most a
   * twentieth of the cloth's size.
   */
  default double gap() {
    return Math.min(spacing(), bounds().longestSide() / 20);
  }
}
