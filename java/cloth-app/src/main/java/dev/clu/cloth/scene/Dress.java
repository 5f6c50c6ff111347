package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Faces;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Vec3;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The pattern of a sleeveless dress for the {@link Figure}: two flat panels that stand before and
 * behind it, with loose edges for the seams at the shoulders and the sides.
 */
public final class Dress {
  /** The range of the rows in a panel. */
  public static final int MIN_ROWS = 16;

  public static final int MAX_ROWS = 512;

  /** How far each panel stands from the figure's middle. */
  private static final double STANDOFF = 0.18;

  /** The heights of the panel from its top to its hem, and half its width at each. */
  private static final double[] HEIGHTS = {1.53, 1.34, 1.17, 1.07, 0.92, 0.45};

  private static final double[] WIDTHS = {0.15, 0.15, 0.205, 0.195, 0.27, 0.47};

  private static final double ARMPIT = 1.18;

  /** The neckline's share of the panel's width, and its depth at the front and at the back. */
  private static final double NECK = 0.58;

  private static final double[] NECK_DEPTHS = {0.16, 0.11};

  private final int rows;
  private final int columns;

  private Dress(int rows) {
    this.rows = rows;
    columns = rows * 3 / 5;
  }

  /** Returns it with so many rows of vertices in each panel. */
  public static Model of(int rows) {
    return new Dress(rows).model();
  }

  private Model model() {
    int panel = rows * columns;
    int[] corners =
        IntStream.range(0, 2 * panel)
            .filter(first -> first % columns < columns - 1 && first % panel < panel - columns)
            .flatMap(this::quadAt)
            .toArray();
    int[] noUvs = new int[corners.length];
    Arrays.fill(noUvs, Faces.NO_UV);
    return Model.of(
        Vec3.pack(2 * panel, this::vertex),
        new Faces(
            IntStream.rangeClosed(0, corners.length / 4).map(face -> 4 * face).toArray(),
            corners,
            noUvs,
            new double[0],
            List.of(
                new Faces.Label(0, "g", "front"), new Faces.Label(corners.length / 8, "g", "back")),
            IntStream.range(0, panel)
                .filter(this::isSewn)
                .flatMap(i -> IntStream.of(i, i + panel))
                .toArray()));
  }

  /** Both panels face outwards. */
  private IntStream quadAt(int first) {
    return first < rows * columns
        ? IntStream.of(first, first + columns, first + columns + 1, first + 1)
        : IntStream.of(first, first + 1, first + columns + 1, first + columns);
  }

  private boolean isSewn(int vertex) {
    boolean isAtSide = vertex % columns == 0 || vertex % columns == columns - 1;
    return vertex < columns
        ? Math.abs(across(vertex)) > NECK
        : isAtSide && vertex(vertex).y() < ARMPIT;
  }

  /** Returns where a vertex is between its panel's sides, from -1 to 1. */
  private double across(int vertex) {
    return 2.0 * (vertex % columns) / (columns - 1) - 1;
  }

  private Vec3 vertex(int index) {
    int panel = index / (rows * columns);
    double down = Math.floorDiv(index, columns) % rows / (rows - 1.0);
    double scoop =
        Math.pow(Math.cos(Math.PI / 2 * Math.min(Math.abs(across(index)) / NECK, 1)), 0.8);
    double level = HEIGHTS[0] + (HEIGHTS[HEIGHTS.length - 1] - HEIGHTS[0]) * down;
    double y = level - NECK_DEPTHS[panel] * scoop * (1 - down) * (1 - down);
    return new Vec3(across(index) * halfWidthAt(level), y, panel == 0 ? STANDOFF : -STANDOFF);
  }

  private static double halfWidthAt(double y) {
    int below = 1;
    while (below < HEIGHTS.length - 1 && HEIGHTS[below] > y) {
      below++;
    }
    double share = (y - HEIGHTS[below]) / (HEIGHTS[below - 1] - HEIGHTS[below]);
    return WIDTHS[below] + (WIDTHS[below - 1] - WIDTHS[below]) * share;
  }
}
