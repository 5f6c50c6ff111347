package dev.clu.cloth.draw;

import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;

/**
 * A camera that orbits a point.
 *
 * @param target what it looks at
 * @param yaw radians around the vertical; at 0 it looks along -z
 * @param pitch radians above the horizontal
 * @param distance from the target, in metres
 */
public record Camera(Vec3 target, double yaw, double pitch, double distance) {
  /** The tangent of half the field of view, across the picture's shorter side. */
  private static final double HALF_VIEW = 0.24;

  private static final double MAX_PITCH = 1.5;

  /** The limits of the camera's distance, in radii of the scene's view. */
  private static final double MIN_DISTANCE = 1.6;

  private static final double MAX_DISTANCE = 24;

  public static Camera of(SceneSpec.View view) {
    return new Camera(view.target(), view.yaw(), view.pitch(), view.radius() / HALF_VIEW);
  }

  /** Returns the camera moved around its target. It stays level with it or above. */
  public Camera orbited(double yawBy, double pitchBy) {
    return new Camera(target, yaw + yawBy, clamp(pitch + pitchBy, 0, MAX_PITCH), distance);
  }

  /** Returns the camera with its distance multiplied, within limits. */
  public Camera zoomed(double factor, SceneSpec.View view) {
    return new Camera(
        target,
        yaw,
        pitch,
        view.radius() * clamp(distance * factor / view.radius(), MIN_DISTANCE, MAX_DISTANCE));
  }

  /** Returns the point that a sample shows, if that is at this depth. */
  public Vec3 pointAt(Viewport viewport, int x, int y, double depth) {
    return eye().plus(ray(viewport, x, y).times(depth));
  }

  private static double clamp(double value, double least, double most) {
    return Math.max(least, Math.min(value, most));
  }

  Vec3 eye() {
    return target.minus(forward().times(distance));
  }

  private Vec3 forward() {
    double level = Math.cos(pitch);
    return new Vec3(-level * Math.sin(yaw), -Math.sin(pitch), -level * Math.cos(yaw));
  }

  private Vec3 right() {
    return new Vec3(Math.cos(yaw), 0, -Math.sin(yaw));
  }

  private Vec3 down() {
    return forward().cross(right());
  }

  /** Returns the distance from the eye to the picture, in samples. */
  private static double focalLength(Viewport viewport) {
    return Math.min(viewport.sampleColumns(), viewport.sampleRows()) / (2 * HALF_VIEW);
  }

  Projection projection(Viewport viewport) {
    double focal = focalLength(viewport);
    Vec3 x = right().times(focal).plus(forward().times(viewport.sampleColumns() / 2.0));
    Vec3 y = down().times(focal).plus(forward().times(viewport.sampleRows() / 2.0));
    Projection.Row depth = fromEye(forward());
    return new Projection(fromEye(x), fromEye(y), depth, depth);
  }

  private Projection.Row fromEye(Vec3 gradient) {
    return new Projection.Row(gradient, -gradient.dot(eye()));
  }

  /** Returns the ray from the eye through the centre of a sample, scaled to a depth of 1. */
  Vec3 ray(Viewport viewport, int x, int y) {
    double focal = focalLength(viewport);
    return forward()
        .plus(right().times((x + 0.5 - viewport.sampleColumns() / 2.0) / focal))
        .plus(down().times((y + 0.5 - viewport.sampleRows() / 2.0) / focal));
  }
}
