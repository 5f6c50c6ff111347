package dev.clu.cloth.model;

import java.util.Locale;

/**
 * A place where contact couldn't keep its promise. The simulation goes on.
 *
 * @param cloth the index of the cloth in its scene
 * @param vertex the first of its vertices that was involved
 * @param place where that was
 * @param seconds when, from the start
 * @param vertices how many have been involved so far
 */
public record Incident(Kind kind, int cloth, int vertex, Vec3 place, double seconds, int vertices) {
  /** What happened. */
  public enum Kind {
    /**
     * The cloth crosses or touches cloth at the start. The vertices there pass through each other
     * for good, and meet all other cloth as usual.
     */
    TANGLED,

    /**
     * A collider passes through the cloth at the start. A solid puts the vertices out, but cloth
     * stays caught on an open mesh or a rod.
     */
    PIERCED,

    /**
     * Colliders or pins left the cloth no room. It enters a collider, or lags behind a pin, rather
     * than pass through itself.
     */
    CRUSHED
  }

  /** Returns what happened and where, in words that follow the cloth's name. */
  public String describe() {
    String text =
        switch (kind) {
          case TANGLED ->
              "crosses or touches cloth at the start, at %s; %3$,d of its vertices have no contact"
                  + " there";
          case PIERCED -> "has a collider through it at the start, at %s";
          case CRUSHED -> "was crushed at %s after %.2f s, where colliders or pins left it no room";
        };
    String where =
        String.format(Locale.ROOT, "[%.3f, %.3f, %.3f]", place.x(), place.y(), place.z());
    return String.format(Locale.ROOT, text, where, seconds, vertices);
  }
}
