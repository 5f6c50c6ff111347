package dev.clu.cloth.draw;

import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.particles.Particles;
import dev.clu.cloth.scene.Sheet;
import java.nio.IntBuffer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Draws a sheet as a grid of points, subdividing a coarse sheet and thinning a very fine one. */
final class SheetFollower implements Follower {
  private static final int MIN_CELLS = 95;
  private static final int MAX_CELLS = 1023;

  private final Workspace workspace;
  private final Sheet sheet;
  private final StageTransform transform;
  private final int subdivision;
  private final int[] size;
  private final CLKernel follow;
  private final CLKernel shape;

  SheetFollower(Workspace workspace, Sheet sheet, StageTransform transform) {
    this.workspace = workspace;
    this.sheet = sheet;
    this.transform = transform;
    subdivision = Workspace.ceilDiv(MIN_CELLS, sheet.size() - 1);
    double pointsPerCell = Math.min(subdivision, (double) MAX_CELLS / (sheet.size() - 1));
    size =
        IntStream.of(sheet.columns(), sheet.rows())
            .map(count -> (int) Math.max(Math.round((count - 1) * pointsPerCell), 1) + 1)
            .toArray();
    follow = workspace.kernel(FILE, "follow_sheet");
    shape = workspace.kernel(FILE, "shape_sheet");
  }

  @Override
  public TriangleMesh rest() {
    int columns = size[0];
    double width = cell(sheet.columns(), columns);
    double height = cell(sheet.rows(), size[1]);
    IntBuffer corners = IntBuffer.allocate(6 * (columns - 1) * (size[1] - 1));
    for (int first = 0; first < columns * (size[1] - 1); first++) {
      if (first % columns < columns - 1) {
        int below = first + columns;
        corners.put(first).put(below).put(first + 1).put(below + 1).put(first + 1).put(below);
      }
    }
    IntFunction<Vec3> point =
        i -> new Vec3(i % columns * width, Math.floorDiv(i, columns) * height, 0);
    return new TriangleMesh(Vec3.pack(columns * size[1], point), corners.array());
  }

  private double cell(int particles, int points) {
    return sheet.spacing() * (particles - 1) / (points - 1);
  }

  @Override
  public void follow(Particles state, Surface surface, int first) {
    CLRange range = Workspace.covering(size[0], size[1]);
    workspace.launch(
        follow,
        range,
        state.particles(),
        state.layout(),
        transform.toFloats(),
        size,
        first,
        surface.points);
    float tornCell =
        (float)
            (state.tornLength()
                * transform.scale()
                * cell(sheet.columns(), size[0])
                / sheet.spacing());
    workspace.launch(
        shape,
        range,
        surface.points,
        size,
        subdivision,
        tornCell,
        first,
        surface.normals,
        surface.skyVisibility);
  }
}
