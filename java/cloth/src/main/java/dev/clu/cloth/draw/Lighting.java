package dev.clu.cloth.draw;

import static dev.clu.cloth.device.Workspace.covering;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.scene.Vec3;
import dev.clu.cloth.scene.World;
import java.nio.FloatBuffer;
import java.util.Map;

/** Computes the shadows, and the light on the cloth; see kernels/draw/stage.cl. */
final class Lighting {
  private static final Vec3 SUN = new Vec3(-0.45, 0.70, 0.55).unit();

  private static final float MAP_SPAN = 2.6f;
  private static final float MAP_CEILING = 8;
  private static final int SUN_MAP = 384;
  private static final int SKY_MAP = 128;
  private static final int FLOOR_MAP = 128;

  /** The build options of every file that includes stage.cl. */
  static final Map<String, Object> DEFINES =
      Map.of(
          "MAP_SPAN", MAP_SPAN + "f",
          "MAP_CEILING", MAP_CEILING + "f",
          "SUN_MAP", SUN_MAP,
          "SKY_MAP", SKY_MAP,
          "FLOOR_MAP", FLOOR_MAP);

  /** The size of the kernels' struct {@code Stage}, with its padding. */
  private static final int STAGE_FLOATS = 12;

  /** Colliders are drawn this many metres inside their surfaces, so cloth on them stays in view. */
  private static final double CLEARANCE = 0.004;

  private final Workspace workspace;
  private final Mesh mesh;
  private final Rasteriser rasteriser;
  private final double floorHeight;
  private final CLKernel coverFloor;
  private final CLKernel blurFloor;
  private final CLKernel lightCloth;
  private final CLBuffer<float[]> halfBlurred;

  final CLBuffer<float[]> stage;
  final CLBuffer<int[]> sunMap;
  final CLBuffer<int[]> skyMap;
  final CLBuffer<float[]> floorShade;
  final CLBuffer<float[]> clothLight;

  Lighting(Workspace workspace, World world, double spacing, Mesh mesh, Rasteriser rasteriser) {
    this.workspace = workspace;
    this.mesh = mesh;
    this.rasteriser = rasteriser;
    floorHeight = world.floor() != null ? world.floor().height() - CLEARANCE : -0.5;
    CLProgram floor = workspace.build("draw/floor.cl", DEFINES);
    coverFloor = workspace.kernel(floor, "cover_floor");
    blurFloor = workspace.kernel(floor, "blur_floor");
    lightCloth = workspace.kernel(workspace.build("draw/light.cl", DEFINES), "light_cloth");
    stage = workspace.floats(packStage(world, spacing, floorHeight));
    sunMap = workspace.ints(SUN_MAP * SUN_MAP);
    skyMap = workspace.ints(SKY_MAP * SKY_MAP);
    floorShade = workspace.floats(4 * FLOOR_MAP * FLOOR_MAP);
    halfBlurred = workspace.floats(4 * FLOOR_MAP * FLOOR_MAP);
    clothLight = workspace.floats(8 * mesh.pointCount());
  }

  private static float[] packStage(World world, double spacing, double floorHeight) {
    FloatBuffer struct = FloatBuffer.allocate(STAGE_FLOATS);
    World.Sphere ball = world.sphere();
    if (ball != null) {
      // A flat cell whose corners lie on the ball dips into it, by more on a coarse grid.
      double dip = Math.min(spacing * spacing / (4 * ball.radius()), ball.radius() / 4);
      struct.put(ball.centre().toFloats()).put((float) (ball.radius() - CLEARANCE - dip));
    }
    struct.position(4).put(SUN.toFloats());
    struct.position(8).put((float) floorHeight).put(world.floor() != null ? 1 : 0);
    return struct.array();
  }

  /** Queues the lighting of the mesh where it now is, for a viewer at {@code eye}. */
  void update(Vec3 eye) {
    drawMap(SUN, SUN_MAP, sunMap);
    drawMap(Vec3.UP, SKY_MAP, skyMap);
    CLRange floor = covering(FLOOR_MAP, FLOOR_MAP);
    workspace.launch(coverFloor, floor, stage, sunMap, skyMap, floorShade);
    workspace.launch(blurFloor, floor, floorShade, halfBlurred);
    workspace.launch(blurFloor, floor, halfBlurred, floorShade);
    workspace.launch(
        lightCloth,
        covering(mesh.side(), mesh.side()),
        stage,
        sunMap,
        floorShade,
        mesh.points(),
        mesh.side(),
        mesh.subdivision(),
        eye.toFloats(),
        clothLight);
  }

  /** Draws the mesh where a light casts it on the floor's plane. */
  private void drawMap(Vec3 towardsLight, int size, CLBuffer<int[]> map) {
    double texels = size / (double) MAP_SPAN;
    Vec3 x = new Vec3(1, -towardsLight.x() / towardsLight.y(), 0).times(texels);
    Vec3 z = new Vec3(0, -towardsLight.z() / towardsLight.y(), 1).times(texels);
    Projection projection =
        new Projection(
            new Projection.Row(x, size / 2.0 - x.y() * floorHeight),
            new Projection.Row(z, size / 2.0 - z.y() * floorHeight),
            new Projection.Row(Vec3.UP.times(-1), MAP_CEILING + floorHeight),
            new Projection.Row(Vec3.ZERO, 1));
    rasteriser.draw(projection, new Rasteriser.Target(size, size, map, null));
  }
}
