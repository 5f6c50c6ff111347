package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Vec3;
import org.jspecify.annotations.Nullable;

/**
 * A whole simulation, as plain data: it holds no state and knows of no device.
 *
 * @param fixedTiming null to take the step from the stability bound
 * @param frames how many it takes to come to something worth a picture
 */
public record Scene(Cloth cloth, World world, @Nullable Timing fixedTiming, View view, int frames) {
  /**
   * What a camera should show, and from where.
   *
   * @param radius that of a ball around {@code target} which just fills the picture
   * @param yaw radians around the vertical; at 0 the camera looks along -z
   * @param pitch radians above the horizontal
   */
  public record View(Vec3 target, double radius, double yaw, double pitch) {}

  public Shape shape() {
    return cloth.shape();
  }

  /** Returns the scene with another material and wind, and the step that is stable for them. */
  public Scene with(Fabric fabric, @Nullable Wind wind) {
    return new Scene(cloth.with(fabric), world.with(wind), null, view, frames);
  }
}
