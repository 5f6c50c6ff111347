package dev.clu.cloth.solver;

import dev.clu.cloth.TestScenes;
import dev.clu.cloth.scene.Material;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.scene.Sheet.Pin;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.scene.World.Solid;
import java.util.Arrays;

/** The model of docs/cloth.md in float64, written as plainly as it can be. */
final class Reference {
  private static final double ESCAPE_SPEED = 0.5;

  private final Scene scene;
  private final int size;
  private Vec3[] positions;
  private Vec3[] velocities;

  Reference(Scene scene) {
    this.scene = scene;
    size = scene.size();
    positions = new Vec3[size * size];
    velocities = new Vec3[size * size];
    Arrays.setAll(positions, index -> scene.sheet().start().at(index % size, index / size));
    Arrays.fill(velocities, Vec3.ZERO);
  }

  void step(int steps) {
    for (int s = 0; s < steps; s++) {
      Vec3[] newVelocities = new Vec3[size * size];
      Vec3[] newPositions = new Vec3[size * size];
      Arrays.setAll(newVelocities, index -> nextVelocity(index % size, index / size));
      Arrays.setAll(
          newPositions,
          index -> positions[index].plus(newVelocities[index].times(scene.timing().step())));
      velocities = newVelocities;
      positions = newPositions;
    }
  }

  /** Returns the furthest that any of {@code actual} is from where it should be, or NaN. */
  double worstError(float[] actual) {
    double worst = 0;
    for (int index = 0; index < positions.length; index++) {
      worst = Math.max(worst, TestScenes.particle(actual, index).minus(positions[index]).length());
    }
    return worst;
  }

  private Vec3 nextVelocity(int column, int row) {
    if (scene.sheet().pins().contains(new Pin(column, row))) {
      return Vec3.ZERO;
    }
    World world = scene.world();
    double step = scene.timing().step();
    Vec3 position = positions[row * size + column];
    Vec3 velocity =
        velocities[row * size + column]
            .plus(acceleration(column, row).times(step))
            .times(Math.exp(-world.drag() * step));
    if (world.sphere() != null) {
      Vec3 offset = position.minus(world.sphere().centre());
      velocity = touch(velocity, offset.unit(), offset.length() - world.sphere().radius());
    }
    if (world.floor() != null) {
      velocity = touch(velocity, Vec3.UP, position.y() - world.floor().height());
    }
    return velocity;
  }

  private Vec3 acceleration(int column, int row) {
    Material material = scene.material();
    int own = row * size + column;
    Vec3 sum = scene.world().gravity();
    for (int j = Math.max(row - 2, 0); j <= Math.min(row + 2, size - 1); j++) {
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
        double strain = span.length() / spring.restLength() - 1;
        double parting = velocities[own].minus(velocities[j * size + i]).dot(direction);
        sum = sum.minus(direction.times(spring.stiffness() * strain + spring.damping() * parting));
      }
    }
    return sum;
  }

  private Vec3 touch(Vec3 velocity, Vec3 normal, double gap) {
    double outward = velocity.dot(normal);
    Vec3 sliding = velocity.minus(normal.times(outward));
    if (!(scene.world().contact() instanceof Solid solid)) {
      return gap <= 0 && outward < 0 ? sliding : velocity;
    }
    double least = Math.min(-gap / scene.timing().step(), ESCAPE_SPEED);
    if (outward >= least) {
      return velocity;
    }
    double grip = solid.friction() * (least - outward);
    Vec3 left = sliding.length() <= grip ? Vec3.ZERO : sliding.minus(sliding.unit().times(grip));
    return left.plus(normal.times(least));
  }
}
