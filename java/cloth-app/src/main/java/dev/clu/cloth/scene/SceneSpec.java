package dev.clu.cloth.scene;

import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A whole simulation, as plain data: it holds no state and knows of no device.
 *
 * @param cloths exactly one in version 1
 * @param script what the library runs, in version 2; null in version 1
 * @param fixedTiming null to take the step from the stability bound
 * @param frames how many it takes to come to something worth a picture
 */
public record SceneSpec(
    List<ClothSpec> cloths,
    World world,
    @Nullable Script script,
    @Nullable Timing fixedTiming,
    View view,
    int frames) {
  /**
   * What a camera should show, and from where.
   *
   * @param radius that of a ball around {@code target} which just fills the picture
   * @param yaw radians around the vertical; at 0 the camera looks along -z
   * @param pitch radians above the horizontal
   */
  public record View(Vec3 target, double radius, double yaw, double pitch) {}

  /** Makes a scene of version 1. */
  public SceneSpec(
      ClothSpec cloth, World world, @Nullable Timing fixedTiming, View view, int frames) {
    this(List.of(cloth), world, null, fixedTiming, view, frames);
  }

  /** Returns the first cloth. */
  public ClothSpec cloth() {
    return cloths.get(0);
  }

  /** Returns the shape of the first cloth. */
  public Shape shape() {
    return cloth().shape();
  }

  public int particles() {
    return cloths.stream().mapToInt(cloth -> cloth.shape().particles()).sum();
  }

  /** Returns what moves the collider of this index. */
  public Track track(int collider) {
    return script == null ? Track.STILL : script.colliders().get(collider);
  }

  /** Returns the world's floor, unless that moves. */
  public Optional<Solid.Plane> floor() {
    return world
        .floor()
        .filter(
            floor ->
                IntStream.range(0, world.colliders().size())
                    .noneMatch(
                        i ->
                            world.colliders().get(i).solid().equals(floor)
                                && !track(i).equals(Track.STILL)));
  }

  /**
   * Returns the scene with another material in its first cloth and another wind, and the step that
   * is stable for them.
   */
  public SceneSpec with(Material material, @Nullable Wind wind) {
    List<ClothSpec> changed = new ArrayList<>(cloths);
    changed.set(0, cloth().with(material));
    return new SceneSpec(List.copyOf(changed), world.with(wind), script, null, view, frames);
  }
}
