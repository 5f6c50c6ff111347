package dev.clu.cloth.spi;

import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that acts on the cloth from outside, at one moment.
 *
 * @param solids the form of each collider before its pose, which changes only in a mesh's vertices
 * @param poses the pose of each collider, about the pivot of its solid in the scene
 * @param pinned where the vertices of each of the scene's pins are, one pin after another
 * @param wind null for no air
 * @param hand null, or where the user pulls the cloth to. The first point is where the cloth is
 *     taken hold of.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public record Surroundings(
    List<Solid> solids,
    List<Pose> poses,
    List<Vec3> pinned,
    @Nullable Wind wind,
    @Nullable Vec3 hand) {
  /** Copies the lists. */
  public Surroundings {
    solids = List.copyOf(solids);
    poses = List.copyOf(poses);
    pinned = List.copyOf(pinned);
  }
}
