package dev.clu.cloth.contact;

import dev.clu.cloth.mesh.Assembly;
import dev.clu.cloth.mesh.DisjointSets;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Vec3;
import java.util.List;

/** The points that contact works on: the particles, and then the points of each collider. */
final class Bodies {
  /** In place of a piece of cloth. */
  static final int COLLIDER = -1;

  /** The numbers in the struct {@code Trait} of kernels/contact/tree.cl. */
  private static final int TRAIT_SIZE = 8;

  final int count;

  /** Where each point starts, as four floats. */
  final float[] starts;

  /** The connected piece of cloth that each point is in. */
  final int[] pieces;

  /** The traits, with floats as their bits. */
  final int[] traits;

  Bodies(Scene scene, Assembly assembly, List<Outline> outlines) {
    count = assembly.particles + outlines.stream().mapToInt(each -> each.points().size()).sum();
    starts = new float[4 * count];
    pieces = new int[count];
    traits = new int[TRAIT_SIZE * count];
    DisjointSets connected = new DisjointSets(assembly.particles);
    for (int corner = 0; corner < 3 * assembly.triangles; corner++) {
      connected.join(assembly.start.at(corner), assembly.start.at(corner - corner % 3));
    }
    double friction = scene.layerFriction().orElse(0);
    int point = 0;
    for (Assembly.Part part : assembly.parts) {
      for (int i = 0; i < part.particles(); i++, point++) {
        assembly.start.vertex(point).store(starts, 4 * point);
        describe(point, connected.find(point), part.rest().vertex(i), part.skin(), 0, friction);
      }
    }
    for (int i = 0; i < outlines.size(); i++) {
      Collider collider = scene.colliders().get(i);
      double radius = outlines.get(i).radius();
      for (Vec3 start : outlines.get(i).points()) {
        start.store(starts, 4 * point);
        describe(point++, COLLIDER, start, collider.thickness(), radius, collider.friction());
      }
    }
  }

  private void describe(
      int point, int piece, Vec3 rest, double skin, double core, double friction) {
    double[] numbers = {rest.x(), rest.y(), rest.z(), skin, core, friction};
    for (int i = 0; i < numbers.length; i++) {
      traits[TRAIT_SIZE * point + i] = Float.floatToRawIntBits((float) numbers[i]);
    }
    traits[TRAIT_SIZE * point + numbers.length] = piece;
    pieces[point] = piece;
  }
}
