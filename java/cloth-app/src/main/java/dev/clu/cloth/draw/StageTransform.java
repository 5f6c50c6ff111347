package dev.clu.cloth.draw;

import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import java.util.Optional;

/**
 * The translation and scale from a scene's coordinates to those of the stage, in which it is drawn.
 * On the stage the floor is at y = 0 and the camera's subject has a radius of 0.5, so the same
 * lights and shadow maps suit a scene of any size.
 */
record StageTransform(Vec3 origin, double scale, boolean hasFloor) {
  /** The floor is drawn this far below its place, so that cloth on it stays in view. */
  private static final double CLEARANCE = 0.003;

  static StageTransform of(SceneSpec scene) {
    SceneSpec.View view = scene.view();
    double scale = 0.5 / view.radius();
    Optional<Solid.Plane> floor = scene.floor();
    double height =
        floor
            .map(plane -> plane.point().y() - CLEARANCE / scale)
            .orElse(view.target().y() - view.radius());
    return new StageTransform(
        new Vec3(view.target().x(), height, view.target().z()), scale, floor.isPresent());
  }

  Vec3 toStage(Vec3 point) {
    return point.minus(origin).times(scale);
  }

  Camera toStage(Camera camera) {
    return new Camera(
        toStage(camera.target()), camera.yaw(), camera.pitch(), camera.distance() * scale);
  }

  /** Returns the {@code transform} of kernels/draw/follow.cl. */
  float[] toFloats() {
    return new float[] {(float) origin.x(), (float) origin.y(), (float) origin.z(), (float) scale};
  }
}
