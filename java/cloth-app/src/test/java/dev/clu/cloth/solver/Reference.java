package dev.clu.cloth.solver;

import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.World;
import java.util.Arrays;

/** The model of docs/springs.md in float64, written as plainly as it can be. */
final class Reference {
  private static final double ESCAPE_SPEED = 0.5;

  private final SceneSpec scene;
  private final Sheet sheet;
  private final int size;
  private final double step;
  private Vec3[] positions;
  private Vec3[] velocities;

  Reference(SceneSpec scene, double step) {
    this.step = step;
    this.scene = scene;
    sheet = (Sheet) scene.shape();
    size = sheet.columns();
    positions = new Vec3[sheet.particles()];
    velocities = new Vec3[sheet.particles()];
    Arrays.setAll(positions, sheet::start);
    Arrays.fill(velocities, Vec3.ZERO);
  }

  void step(int steps) {
    for (int s = 0; s < steps; s++) {
      Vec3[] newVelocities = new Vec3[sheet.particles()];
      Vec3[] newPositions = new Vec3[sheet.particles()];
      Arrays.setAll(newVelocities, index -> nextVelocity(index % size, index / size));
      Arrays.setAll(newPositions, index -> positions[index].plus(newVelocities[index].times(step)));
      velocities = newVelocities;
      positions = newPositions;
    }
  }

  /** Returns the furthest that any of {@code actual} is from where it should be, or NaN. */
  double worstError(float[] actual) {
    double worst = 0;
    for (int index = 0; index < positions.length; index++) {
      worst = Math.max(worst, Vec3.at(actual, index).minus(positions[index]).length());
    }
    return worst;
  }

  private Vec3 nextVelocity(int column, int row) {
    if (sheet.pins().contains(row * size + column)) {
      return Vec3.ZERO;
    }
    World world = scene.world();

    Vec3 position = positions[row * size + column];
    Vec3 velocity =
        velocities[row * size + column]
            .plus(acceleration(column, row).times(step))
            .times(Math.exp(-world.drag() * step));
    for (Collider collider : world.colliders()) {
      Vec3 out = wayOut(collider.solid(), position);
      if (collider.solid() instanceof Solid.Plane plane) {
        velocity = touch(velocity, plane.normal(), out.dot(plane.normal()), collider.friction());
      } else {
        double radius =
            collider.solid() instanceof Solid.Capsule rod
                ? rod.radius()
                : ((Solid.Sphere) collider.solid()).radius();
        velocity = touch(velocity, out.unit(), out.length() - radius, collider.friction());
      }
    }
    return velocity;
  }

  private static Vec3 wayOut(Solid solid, Vec3 position) {
    if (solid instanceof Solid.Capsule rod) {
      Vec3 axis = rod.to().minus(rod.from());
      Vec3 offset = position.minus(rod.from());
      return offset.minus(axis.times(Math.max(0, Math.min(offset.dot(axis) / axis.dot(axis), 1))));
    }
    return position.minus(
        solid instanceof Solid.Plane plane ? plane.point() : ((Solid.Sphere) solid).centre());
  }

  private Vec3 acceleration(int column, int row) {
    GridSprings material = scene.cloth().springs();
    int own = row * size + column;
    Vec3 sum = scene.world().gravity();
    for (int j = Math.max(row - 2, 0); j <= Math.min(row + 2, sheet.rows() - 1); j++) {
      for (int i = Math.max(column - 2, 0); i <= Math.min(column + 2, size - 1); i++) {
        int hops = Math.abs(i - column) + Math.abs(j - row);
        if (hops == 0 || hops > 2) {
          continue;
        }
        boolean straight = i == column || j == row;
        Spring spring =
            hops == 1 ? material.stretch() : straight ? material.bend() : material.shear();
        Vec3 span = positions[own].minus(positions[j * size + i]);
        Vec3 direction = span.unit();
        double pull = spring.rate() * span.length() - spring.preload();
        if (hops == 1 && material.bend().rate() < 0) {
          int link = j == row ? Math.min(i, column) : Math.min(j, row);
          int last = (j == row ? size : sheet.rows()) - 2;
          pull +=
              2
                  * material.bend().rate()
                  * span.length()
                  * ((link == 0 ? 1 : 0) + (link == last ? 1 : 0));
        }
        double parting = velocities[own].minus(velocities[j * size + i]).dot(direction);
        sum = sum.minus(direction.times(pull + spring.damping() * parting));
      }
    }
    return sum;
  }

  private Vec3 touch(Vec3 velocity, Vec3 normal, double gap, double friction) {
    double outward = velocity.dot(normal);
    Vec3 sliding = velocity.minus(normal.times(outward));
    if (scene.world().contact() == World.Contact.VELOCITY) {
      return gap <= 0 && outward < 0 ? sliding : velocity;
    }
    double least = Math.min(-gap / step, ESCAPE_SPEED);
    if (outward >= least) {
      return velocity;
    }
    double grip = friction * (least - outward);
    Vec3 left = sliding.length() <= grip ? Vec3.ZERO : sliding.minus(sliding.unit().times(grip));
    return left.plus(normal.times(least));
  }
}
