package examples;

import dev.clu.CLU;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.simulation.Simulation;

/** Embeds the cloth library, as a game would: a ball is pushed into a hanging banner. */
public final class Banner {
  private Banner() {}

  /** Prints how far the middle of the banner has been pushed. */
  public static void main(String[] args) {
    Cloth banner = Cloth.sheet(Vec3.UP, Vec3.X, new Vec3(0, -1, 0), 33, 33, Fabric.COTTON);
    Pin rail = Pin.where(banner, vertex -> vertex.y() > 0.99);
    Collider ball = Collider.of(new Solid.Sphere(new Vec3(0.5, 0.5, -0.3), 0.2));
    Scene scene = Scene.of(banner).withPins(rail).withColliders(ball);
    try (CLU clu = CLU.open();
        Simulation simulation = Simulation.start(clu, scene)) {
      for (int frame = 1; frame <= 120; frame++) {
        simulation.move(ball, Pose.shifted(0, 0, 0.0025 * frame));
        simulation.step(1.0 / 60);
      }
      Vec3 middle = Vec3.at(simulation.getPositions(banner), 16 * 33 + 16);
      System.out.println(Math.round(100 * middle.z()) + " cm");
    }
  }
}
