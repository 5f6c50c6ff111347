package dev.clu.cloth.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a simulation starts from.
 *
 * @param gravity in m/s²
 * @param drag the rate, a second, at which every particle is slowed
 * @param wind null to leave out the air's pressure
 * @param layerFriction Coulomb's coefficient between layers of cloth, of one piece or two; null if
 *     they pass through each other
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public record Scene(
    List<Cloth> cloths,
    List<Pin> pins,
    List<Seam> seams,
    List<Collider> colliders,
    Vec3 gravity,
    double drag,
    @Nullable Wind wind,
    @Nullable Double layerFriction) {
  /** The most cloths that a scene may have. */
  public static final int MAX_CLOTHS = 64;

  /** The most particles that its cloths may have together. */
  public static final int MAX_PARTICLES = TriangleMesh.MAX_VERTICES;

  /** The drag of a new scene, which stands in for still air. */
  public static final double USUAL_DRAG = 0.5;

  /** Checks the values, and that what the pins and seams name is among the scene's. */
  public Scene {
    cloths = List.copyOf(cloths);
    pins = List.copyOf(pins);
    seams = List.copyOf(seams);
    colliders = List.copyOf(colliders);
    Checks.range("the number of cloths", cloths.size(), 1, MAX_CLOTHS);
    Checks.range(
        "the number of particles",
        cloths.stream().mapToInt(cloth -> cloth.rest().vertexCount()).sum(),
        0,
        MAX_PARTICLES);
    Checks.range("the number of colliders", colliders.size(), 0, Collider.MAX_COUNT);
    Checks.near("gravity", gravity);
    Checks.range("drag", drag, 0, 1000);
    if (layerFriction != null) {
      Checks.range("layerFriction", layerFriction, 0, 100);
    }
    Set<Object> members = Collections.newSetFromMap(new IdentityHashMap<>());
    if (!Stream.of(cloths, pins, colliders).flatMap(List::stream).allMatch(members::add)) {
      throw new IllegalArgumentException("a cloth, a pin or a collider is in the scene twice");
    }
    if (!seams.stream()
        .allMatch(s -> members.contains(s.first()) && members.contains(s.second()))) {
      throw new IllegalArgumentException("a seam's cloths must be in the scene before it");
    }
    for (Pin pin : pins) {
      if (!members.contains(pin.cloth())
          || (pin.follows() != null && !members.contains(pin.follows()))) {
        throw new IllegalArgumentException(
            "a pin's cloth, and any collider that it follows, must be in the scene before it");
      }
    }
  }

  /** Returns a scene of these cloths alone, under the Earth's gravity. */
  public static Scene of(Cloth... cloths) {
    return new Scene(
        List.of(cloths),
        List.of(),
        List.of(),
        List.of(),
        new Vec3(0, -9.8, 0),
        USUAL_DRAG,
        null,
        null);
  }

  /** Returns it with more pins. */
  public Scene withPins(Pin... more) {
    return new Scene(
        cloths, joined(pins, more), seams, colliders, gravity, drag, wind, layerFriction);
  }

  /** Returns it with more seams. */
  public Scene withSeams(Seam... more) {
    return new Scene(
        cloths, pins, joined(seams, more), colliders, gravity, drag, wind, layerFriction);
  }

  /** Returns it with more colliders. */
  public Scene withColliders(Collider... more) {
    return new Scene(
        cloths, pins, seams, joined(colliders, more), gravity, drag, wind, layerFriction);
  }

  /** Returns it with another gravity. */
  public Scene withGravity(Vec3 other) {
    return new Scene(cloths, pins, seams, colliders, other, drag, wind, layerFriction);
  }

  /** Returns it with another drag. */
  public Scene withDrag(double other) {
    return new Scene(cloths, pins, seams, colliders, gravity, other, wind, layerFriction);
  }

  /** Returns it with another wind, or with none. */
  public Scene withWind(@Nullable Wind other) {
    return new Scene(cloths, pins, seams, colliders, gravity, drag, other, layerFriction);
  }

  /** Returns it with layers of cloth that never pass through each other, and have this friction. */
  public Scene withSelfCollision(double friction) {
    return new Scene(cloths, pins, seams, colliders, gravity, drag, wind, friction);
  }

  private static <T> List<T> joined(List<T> first, T[] second) {
    return Stream.concat(first.stream(), Arrays.stream(second)).toList();
  }
}
