package dev.clu.cloth.scene;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Layout;
import java.util.List;

/** Where a cloth's particles start, and which of them are pinned there. */
public sealed interface Shape permits Sheet, Garment {
  int particles();

  Vec3 start(int particle);

  /** Returns the particles that pins hold. */
  List<Integer> pins();

  Shape withPins(List<Integer> other);

  /** Returns the layout of its particles on a device: a sheet's rows, or one long row. */
  default Layout layout() {
    return Layout.of(particles(), 1);
  }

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
