package dev.clu.cloth.scene;

import dev.clu.cloth.model.Keyframes;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.function.DoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The motion of a collider or a pin, as a function of the seconds since the start.
 *
 * @param keys null if it has no pose of its own
 * @param vertices null unless it is a mesh that changes shape
 */
public record Track(@Nullable Keyframes keys, @Nullable DoubleFunction<float[]> vertices) {
  public static final Track STILL = new Track(null, null);

  /** Returns where the mesh of a collider that starts as {@code solid} has gone. */
  public TriangleMesh apply(TriangleMesh mesh, Solid solid, double seconds) {
    TriangleMesh shaped = vertices == null ? mesh : mesh.withVertices(vertices.apply(seconds));
    if (keys == null) {
      return shaped;
    }
    Pose pose = keys.at(seconds);
    Vec3 pivot = solid.pivot();
    return shaped.moved(point -> pose.apply(point, pivot));
  }
}
