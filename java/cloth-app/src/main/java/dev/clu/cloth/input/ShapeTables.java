package dev.clu.cloth.input;

import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Sheet;
import java.util.List;
import java.util.stream.IntStream;

/** Reads the form of a scene file's {@code [cloth]}. */
final class ShapeTables {
  private static final int DEFAULT_SIZE = 96;

  private ShapeTables() {}

  /** Returns the size that the file gives its sheet. */
  static int ownSize(Table cloth) {
    return cloth.integer("size", Sheet.MIN_SIZE, Sheet.MAX_SIZE, DEFAULT_SIZE);
  }

  static Sheet sheet(Table cloth, int size) {
    cloth.forbid("is for a mesh; a sheet has a width and a length", "scale", "grain");
    double width = cloth.number("width", 1e-3, 1000, 1);
    double length = cloth.number("length", 1e-3, 1000, width);
    // A tiled sheet is one tile of an endless one: its last row and column belong to the next.
    int lacking = cloth.flag("tiled", false) ? 0 : 1;
    double spacing = Math.max(width, length) / (size - lacking);
    int columns = Math.max((int) Math.round(width / spacing) + lacking, Sheet.MIN_SIZE);
    int rows = Math.max((int) Math.round(length / spacing) + lacking, Sheet.MIN_SIZE);
    double across = columns - lacking;
    double down = rows - lacking;
    Vec3 centre = cloth.vector("centre", Vec3.UP);
    Rotation rotation = Rotation.ofDegrees(cloth.vector("rotation", Vec3.ZERO));
    double ripple = cloth.number("ripple", 0, 1, 0);
    double[] waveAcross = wave(columns, 6 * Math.PI / across);
    double[] waveDown = wave(rows, 4 * Math.PI / down);
    Sheet.Placement placement =
        (column, row) ->
            centre.plus(
                rotation.apply(
                    new Vec3(
                        (column - across / 2) * spacing,
                        ripple * waveAcross[column] * waveDown[row],
                        (row - down / 2) * spacing)));
    return new Sheet(columns, rows, spacing, placement, List.of());
  }

  private static double[] wave(int count, double radiansEach) {
    return IntStream.range(0, count).mapToDouble(i -> Math.sin(radiansEach * i)).toArray();
  }

  static void requireMeshKeys(Table cloth) {
    cloth.forbid(
        "is for a sheet, and this cloth is a mesh", "size", "width", "length", "ripple", "tiled");
  }
}
