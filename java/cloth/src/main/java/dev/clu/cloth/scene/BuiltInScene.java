package dev.clu.cloth.scene;

import dev.clu.cloth.scene.Scene.Focus;
import dev.clu.cloth.scene.Sheet.Pin;
import dev.clu.cloth.scene.World.Floor;
import dev.clu.cloth.scene.World.Solid;
import dev.clu.cloth.scene.World.Sphere;
import dev.clu.cloth.scene.World.VelocityOnly;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The scenes that {@code cloth} knows by name. Each can be made at any size. */
public enum BuiltInScene {
  /** A sheet falls on a ball that lies on the floor. */
  BALL(96, 180) {
    @Override
    Scene create(int size) {
      double spacing = 1.08 / (size - 1);
      Sheet.Placement start = level(size, spacing, new Vec3(-0.02, 0.57, -0.07), -0.15);
      Focus focus = new Focus(new Vec3(0, 0.21, 0), 0.46);
      return onFloor(new Sheet(size, start, List.of()), spacing, 0.24, focus);
    }
  },

  /** A sheet that is pegged at two corners swings down on to a ball. */
  HANG(96, 180) {
    @Override
    Scene create(int size) {
      double spacing = 0.9 / (size - 1);
      Sheet.Placement start = level(size, spacing, new Vec3(-0.08, 0.8, 0.26), 0);
      List<Pin> pins = new ArrayList<>();
      for (int column = 0; column <= size / 20; column++) {
        pins.add(new Pin(column, 0));
        pins.add(new Pin(size - 1 - column, 0));
      }
      Focus focus = new Focus(new Vec3(0, 0.35, 0), 0.58);
      return onFloor(new Sheet(size, start, pins), spacing, 0.17, focus);
    }
  },

  /** The yardstick for correctness and speed. docs/cloth.md gives its model and right answers. */
  DRAPE(128, 60) {
    @Override
    Scene create(int size) {
      Sheet.Placement start =
          (column, row) -> {
            double u = (double) column / size;
            double w = (double) row / size;
            double ripple = 0.01 * Math.sin(6 * Math.PI * u) * Math.sin(4 * Math.PI * w);
            return new Vec3(u - 0.5, 0.6 + ripple, w - 0.5);
          };
      Material material =
          new Material(
              new Spring(3e4, 1.0 / size, 1e4 / size),
              new Spring(3e4, Math.sqrt(2) / size, 1e4 / size),
              new Spring(3e4, 2.0 / size, 1e4 / size));
      World world =
          new World(World.GRAVITY, 1, new Sphere(Vec3.ZERO, 0.3), null, new VelocityOnly());
      Timing timing =
          size >= 128 ? new Timing(0.04 / size, 5 * size / 12) : Timing.stableFor(material);
      Focus focus = new Focus(new Vec3(0, 0.1, 0), 0.64);
      return new Scene(new Sheet(size, start, List.of()), material, world, timing, focus);
    }
  };

  private static final double AIR_DRAG = 3.5;
  private static final double FRICTION = 0.5;

  private final int defaultSize;
  private final int defaultFrames;

  BuiltInScene(int defaultSize, int defaultFrames) {
    this.defaultSize = defaultSize;
    this.defaultFrames = defaultFrames;
  }

  abstract Scene create(int size);

  /** Returns the scene with {@code size} particles along each side of its sheet. */
  public Scene withSize(int size) {
    return create(Sheet.requireSize(size));
  }

  public int defaultSize() {
    return defaultSize;
  }

  /** Returns how many frames it takes to come to something worth a picture. */
  public int defaultFrames() {
    return defaultFrames;
  }

  /** Returns the name that the command line uses. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Places a level sheet around {@code centre}, turned about the vertical by {@code radians}. */
  private static Sheet.Placement level(int size, double spacing, Vec3 centre, double radians) {
    Vec3 across = new Vec3(Math.cos(radians), 0, Math.sin(radians)).times(spacing);
    Vec3 down = across.cross(Vec3.UP);
    double middle = (size - 1) / 2.0;
    return (column, row) ->
        centre.plus(across.times(column - middle)).plus(down.times(row - middle));
  }

  /** Drops a sheet of fabric on a ball that lies in the middle of a floor. */
  private static Scene onFloor(Sheet sheet, double spacing, double ballRadius, Focus focus) {
    Sphere ball = new Sphere(new Vec3(0, ballRadius, 0), ballRadius);
    World world = new World(World.GRAVITY, AIR_DRAG, ball, new Floor(0), new Solid(FRICTION));
    Material fabric = Material.fabric(spacing);
    return new Scene(sheet, fabric, world, Timing.stableFor(fabric), focus);
  }
}
