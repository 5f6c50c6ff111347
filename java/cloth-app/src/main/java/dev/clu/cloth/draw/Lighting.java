package dev.clu.cloth.draw;

import static dev.clu.cloth.device.Workspace.covering;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.Vec3;
import java.util.Map;

/** Computes the shadows, and the light on the surface; see kernels/draw/stage.cl. */
final class Lighting {
  /** The struct {@code Stage}. */
  record Stage(float sunX, float sunY, float sunZ, float hasFloor) {}

  private static final Vec3 SUN = new Vec3(-0.45, 0.70, 0.55).unit();

  private static final float MAP_SPAN = 2.6f;
  private static final float MAP_CEILING = 8;
  private static final int SUN_MAP = 384;
  private static final int SKY_MAP = 128;
  private static final int FLOOR_MAP = 128;

  /** The build options of every file that includes stage.cl. */
  static final Map<String, Object> DEFINES =
      Map.of(
          "MAP_SPAN",
          MAP_SPAN + "f",
          "MAP_CEILING",
          MAP_CEILING + "f",
          "SUN_MAP",
          SUN_MAP,
          "SKY_MAP",
          SKY_MAP,
          "FLOOR_MAP",
          FLOOR_MAP);

  private final Workspace workspace;
  private final Surface surface;
  private final Rasteriser rasteriser;
  private final CLKernel coverFloor;
  private final CLKernel blurFloor;
  private final CLKernel lightPoints;
  private final CLBuffer<float[]> halfBlurred;
  private final CLBuffer<int[]> sunMap;
  private final CLBuffer<int[]> skyMap;

  final Stage stage;
  final CLBuffer<float[]> floorShade;
  final CLBuffer<float[]> light;

  Lighting(Workspace workspace, boolean hasFloor, Surface surface, Rasteriser rasteriser) {
    this.workspace = workspace;
    this.surface = surface;
    this.rasteriser = rasteriser;
    coverFloor = workspace.kernel("draw/floor.cl", "cover_floor", DEFINES);
    blurFloor = workspace.kernel("draw/floor.cl", "blur_floor", DEFINES);
    lightPoints = workspace.kernel("draw/light.cl", "light_points", DEFINES);
    stage = new Stage((float) SUN.x(), (float) SUN.y(), (float) SUN.z(), hasFloor ? 1 : 0);
    sunMap = workspace.ints(SUN_MAP * SUN_MAP);
    skyMap = workspace.ints(SKY_MAP * SKY_MAP);
    floorShade = workspace.floats(4 * FLOOR_MAP * FLOOR_MAP);
    halfBlurred = workspace.floats(4 * FLOOR_MAP * FLOOR_MAP);
    light = workspace.floats(8L * surface.pointCount);
  }

  /** Queues the lighting of the surface where it now is, for a viewer at {@code eye}. */
  void update(Vec3 eye) {
    drawMap(SUN, -1, SUN_MAP, sunMap);
    if (stage.hasFloor() != 0) {
      drawMap(Vec3.UP, 1, SKY_MAP, skyMap);
      CLRange floor = covering(FLOOR_MAP, FLOOR_MAP);
      workspace.launch(coverFloor, floor, sunMap, skyMap, floorShade);
      workspace.launch(blurFloor, floor, floorShade, halfBlurred);
      workspace.launch(blurFloor, floor, halfBlurred, floorShade);
    }
    workspace.launch(
        lightPoints,
        covering(surface.pointCount),
        stage,
        sunMap,
        floorShade,
        surface.points,
        surface.normals,
        surface.skyVisibility,
        surface.clothPoints,
        surface.pointCount,
        eye.toFloats(),
        light);
  }

  /**
   * Draws a shadow map, by projecting the surface along a light's direction on to the floor's
   * plane. {@code looking} is -1 to keep the highest surface, and 1 to keep the lowest.
   */
  private void drawMap(Vec3 towardsLight, int looking, int size, CLBuffer<int[]> map) {
    double texels = size / (double) MAP_SPAN;
    Projection projection =
        new Projection(
            new Projection.Row(
                new Vec3(1, -towardsLight.x() / towardsLight.y(), 0).times(texels), size / 2.0),
            new Projection.Row(
                new Vec3(0, -towardsLight.z() / towardsLight.y(), 1).times(texels), size / 2.0),
            new Projection.Row(Vec3.UP.times(looking), MAP_CEILING),
            new Projection.Row(Vec3.ZERO, 1));
    rasteriser.draw(
        projection,
        looking < 0 ? surface.depthBias : 0,
        new Rasteriser.Target(size, size, map, null));
  }
}
