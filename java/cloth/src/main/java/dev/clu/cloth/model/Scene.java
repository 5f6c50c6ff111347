package dev.clu.cloth.model;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that a simulation starts from. It is immutable, so each {@code with} method returns another
 * scene. Add a collider before any pin that follows it.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public final class Scene {
  /** The most cloths that a scene may have. */
  public static final int MAX_CLOTHS = 64;

  /** The most colliders that a scene may have. */
  public static final int MAX_COLLIDERS = 32;

  /** The most particles that its cloths may have together. */
  public static final int MAX_PARTICLES = TriangleMesh.MAX_VERTICES;

  /** The gravity of a new scene, which is the Earth's. */
  public static final Vec3 USUAL_GRAVITY = new Vec3(0, -9.8, 0);

  /** The drag of a new scene, which stands in for still air. */
  public static final double USUAL_DRAG = 0.5;

  private final List<Cloth> cloths;
  private final List<Pin> pins;
  private final List<Seam> seams;
  private final List<Collider> colliders;
  private final Vec3 gravity;
  private final double drag;
  private final @Nullable Wind wind;
  private final OptionalDouble layerFriction;

  private Scene(
      List<Cloth> cloths,
      List<Pin> pins,
      List<Seam> seams,
      List<Collider> colliders,
      Vec3 gravity,
      double drag,
      @Nullable Wind wind,
      OptionalDouble layerFriction) {
    this.cloths = List.copyOf(cloths);
    this.pins = List.copyOf(pins);
    this.seams = List.copyOf(seams);
    this.colliders = List.copyOf(colliders);
    this.gravity = Checks.near("gravity", gravity);
    this.drag = Checks.range("drag", drag, 0, 1000);
    this.wind = wind;
    this.layerFriction = layerFriction;
    checkMembers();
  }

  /** Checks the limits, and that the scene has whatever its pins and seams name. */
  private void checkMembers() {
    Checks.range("the number of cloths", cloths.size(), 1, MAX_CLOTHS);
    Checks.range(
        "the number of particles",
        cloths.stream().mapToInt(cloth -> cloth.rest().vertexCount()).sum(),
        0,
        MAX_PARTICLES);
    Checks.range("the number of colliders", colliders.size(), 0, MAX_COLLIDERS);
    Set<Object> members = Collections.newSetFromMap(new IdentityHashMap<>());
    if (!Stream.of(cloths, pins, colliders).flatMap(List::stream).allMatch(members::add)) {
      throw new IllegalArgumentException("a cloth, a pin or a collider is in the scene twice");
    }
    Stream<Cloth> named =
        Stream.concat(
            pins.stream().map(Pin::cloth),
            seams.stream().flatMap(seam -> Stream.of(seam.first(), seam.second())));
    if (!named.allMatch(members::contains)) {
      throw new IllegalArgumentException(
          "a pin or a seam names a cloth that isn't in the scene. Each 'with' method returns a new"
              + " cloth, so give the same one to both.");
    }
    if (!pins.stream().allMatch(pin -> pin.follows() == null || members.contains(pin.follows()))) {
      throw new IllegalArgumentException(
          "a pin follows a collider that isn't in the scene; call withColliders before withPins");
    }
  }

  /** Returns a scene of these cloths alone, under the Earth's gravity. */
  public static Scene of(Cloth... cloths) {
    return new Scene(
        List.of(cloths),
        List.of(),
        List.of(),
        List.of(),
        USUAL_GRAVITY,
        USUAL_DRAG,
        null,
        OptionalDouble.empty());
  }

  /** Returns its cloths, in the order that an {@link Incident} and a solver number them. */
  public List<Cloth> cloths() {
    return cloths;
  }

  /** Returns its pins, in the order that they were added. */
  public List<Pin> pins() {
    return pins;
  }

  /** Returns its seams, in the order that they were added. */
  public List<Seam> seams() {
    return seams;
  }

  /** Returns its colliders, in the order that they were added. */
  public List<Collider> colliders() {
    return colliders;
  }

  /** Returns its gravity, in m/s². */
  public Vec3 gravity() {
    return gravity;
  }

  /** Returns the rate, a second, at which every particle is slowed. */
  public double drag() {
    return drag;
  }

  /** Returns the wind at the start, or null if the air's pressure is left out. */
  public @Nullable Wind wind() {
    return wind;
  }

  /**
   * Returns Coulomb's coefficient between layers of cloth, of one piece or two. It is empty if they
   * pass through each other, as they do until {@link #withSelfCollision} is called.
   */
  public OptionalDouble layerFriction() {
    return layerFriction;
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
    return new Scene(
        cloths,
        pins,
        seams,
        colliders,
        gravity,
        drag,
        wind,
        OptionalDouble.of(Checks.range("friction", friction, 0, 100)));
  }

  private static <T> List<T> joined(List<T> first, T[] second) {
    return Stream.concat(first.stream(), Arrays.stream(second)).toList();
  }
}
