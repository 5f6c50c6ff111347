package dev.clu.cloth.input;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.geometry.Rotation;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Sheet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Reads the form of a scene file's {@code [cloth]}, and its {@code [[pin]]}s. */
final class ShapeTables {
  private static final int DEFAULT_SIZE = 96;
  private static final int MAX_PINS = 1_000_000;

  private ShapeTables() {}

  /** Returns the size that the file gives its sheet. */
  static int ownSize(Table cloth) {
    return cloth.integer("size", Sheet.MIN_SIZE, Sheet.MAX_SIZE, DEFAULT_SIZE);
  }

  static Sheet sheet(Table cloth, List<Table> pins, int size) {
    cloth.forbid("is for a mesh; a sheet has a width and a length", "scale");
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
    return new Sheet(columns, rows, spacing, placement, sheetPins(pins, columns, rows));
  }

  private static double[] wave(int count, double radiansEach) {
    return IntStream.range(0, count).mapToDouble(i -> Math.sin(radiansEach * i)).toArray();
  }

  private static List<Integer> sheetPins(List<Table> pins, int columns, int rows) {
    BitSet pinned = new BitSet();
    long count = 0;
    for (Table pin : pins) {
      pin.allowing("across", "down", "vertices")
          .forbid("is for a mesh; a sheet's pins take 'across' and 'down'", "vertices");
      int[] across = span(pin, "across", columns);
      int[] down = span(pin, "down", rows);
      count += (long) (across[1] - across[0]) * (down[1] - down[0]);
      if (count > MAX_PINS) {
        throw pin.mistake(
            "across", "and 'down' bring the pinned particles past the limit of " + MAX_PINS);
      }
      for (int row = down[0]; row < down[1]; row++) {
        pinned.set(row * columns + across[0], row * columns + across[1]);
      }
    }
    return pinned.stream().boxed().toList();
  }

  /** Returns the first of {@code count} particles that a range of shares covers, and the end. */
  private static int[] span(Table pin, String key, int count) {
    double[] shares = Objects.requireNonNullElse(pin.numbers(key, 2, 0, 1), new double[] {0, 1});
    if (shares[0] > shares[1]) {
      throw pin.mistake(key, "must give the lower end first");
    }
    return new int[] {
      (int) Math.round(shares[0] * (count - 1)), (int) Math.round(shares[1] * (count - 1)) + 1
    };
  }

  static Garment garment(Table cloth, List<Table> pins, Meshes meshes) {
    cloth.forbid(
        "is for a sheet, and this cloth is a mesh", "size", "width", "length", "ripple", "tiled");
    Model model = meshes.placed(cloth);
    List<Integer> pinned = new ArrayList<>();
    for (Table pin : pins) {
      pin.allowing("across", "down", "vertices")
          .forbid("is for a sheet; a mesh's pins take 'vertices'", "across", "down");
      pin.require("vertices");
      for (double vertex : requireNonNull(pin.numbers("vertices", 0, 1, model.vertexCount()))) {
        if (vertex != Math.rint(vertex)) {
          throw pin.mistake("vertices", "must be whole numbers, but one is " + vertex);
        }
        pinned.add(model.welded((int) vertex - 1));
      }
    }
    return Garment.of(model, pinned.stream().filter(particle -> particle != Model.UNUSED).toList());
  }
}
