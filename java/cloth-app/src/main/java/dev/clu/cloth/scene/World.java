package dev.clu.cloth.scene;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that acts on the cloth from outside.
 *
 * @param gravity in m/s²
 * @param drag the rate, a second, at which every particle is slowed
 * @param wind null to leave out the air's pressure on the cloth
 */
public record World(
    Vec3 gravity, double drag, List<Collider> colliders, Contact contact, @Nullable Wind wind) {
  /** What a collider does to a particle. */
  public enum Contact {
    /** No particle gets in, however fast it is, and sliding meets Coulomb friction. */
    SOLID,
    /** A particle that is inside loses its inward velocity, and nothing else happens. */
    VELOCITY;

    /** Returns the name that a scene file uses. */
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** Returns the highest plane that is level and faces up. */
  public Optional<Solid.Plane> floor() {
    return colliders.stream()
        .flatMap(
            collider ->
                collider.solid() instanceof Solid.Plane plane ? Stream.of(plane) : Stream.empty())
        .filter(plane -> plane.normal().y() == 1)
        .max(Comparator.comparingDouble(plane -> plane.point().y()));
  }

  /** Returns a box around the colliders that aren't endless. */
  public Bounds bounds() {
    return colliders.stream()
        .map(collider -> collider.solid().bounds())
        .reduce(Bounds.EMPTY, Bounds::union);
  }

  World with(@Nullable Wind other) {
    return new World(gravity, drag, colliders, contact, other);
  }
}
