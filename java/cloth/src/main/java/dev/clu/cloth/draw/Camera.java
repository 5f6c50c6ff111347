package dev.clu.cloth.draw;

import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Vec3;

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
  private static final double MIN_DISTANCE = 0.8;
  private static final double MAX_DISTANCE = 12;

  /** Returns a three-quarter view that the scene's focus just fills. */
  public static Camera framing(Scene scene) {
    return new Camera(scene.focus().centre(), 0.55, 0.36, scene.focus().radius() / HALF_VIEW);
  }

  /** Returns the camera moved around its target. It stays level with it or above. */
  public Camera orbited(double yawBy, double pitchBy) {
    return new Camera(target, yaw + yawBy, clamp(pitch + pitchBy, 0, MAX_PITCH), distance);
  }

  /** Returns the camera with its distance multiplied, within limits. */
  public Camera zoomed(double factor) {
    return new Camera(target, yaw, pitch, clamp(distance * factor, MIN_DISTANCE, MAX_DISTANCE));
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

  /** Returns the way from the eye through the middle of a sample, as far as a depth of 1. */
  Vec3 ray(Viewport viewport, int x, int y) {
    double focal = focalLength(viewport);
    return forward()
        .plus(right().times((x + 0.5 - viewport.sampleColumns() / 2.0) / focal))
        .plus(down().times((y + 0.5 - viewport.sampleRows() / 2.0) / focal));
  }
}
