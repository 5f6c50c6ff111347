package dev.clu.cloth.input;

import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Dress;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Sheet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the form of a scene file's {@code [cloth]}. */
final class ShapeTables {
  private static final int DEFAULT_SIZE = 96;

  private static final int PATTERN_SIZE = 44;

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

  /** Returns a garment that the program cuts out itself. {@code size} replaces the file's. */
  static Garment pattern(Table cloth, @Nullable Integer size) {
    cloth.choice("pattern", new String[] {"dress"}, "");
    cloth.forbid(
        "can't be used with 'pattern', which is cut to fit the figure",
        "width",
        "length",
        "ripple",
        "tiled",
        "mesh",
        "scale",
        "grain",
        "centre",
        "rotation");
    int rows =
        size != null ? size : cloth.integer("size", Dress.MIN_ROWS, Dress.MAX_ROWS, PATTERN_SIZE);
    if (rows < Dress.MIN_ROWS || rows > Dress.MAX_ROWS) {
      throw cloth.mistake(
          "pattern",
          "needs a size from " + Dress.MIN_ROWS + " to " + Dress.MAX_ROWS + ", but got " + rows);
    }
    return Garment.of(Dress.of(rows), List.of());
  }

  private static double[] wave(int count, double radiansEach) {
    return IntStream.range(0, count).mapToDouble(i -> Math.sin(radiansEach * i)).toArray();
  }

  static void requireMeshKeys(Table cloth) {
    cloth.forbid(
        "is for a sheet, and this cloth is a mesh", "size", "width", "length", "ripple", "tiled");
  }
}
