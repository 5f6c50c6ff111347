package dev.clu.cloth.woven;

import dev.clu.cloth.mesh.Assembly;
import java.util.stream.IntStream;

/** The first moments of a scene with seams, in which its stitches are drawn tight. */
final class Sewing {
  /** How fast the stitches shorten, in m/s. */
  private static final double SPEED = 1;

  /** The drag while they do, a second, which keeps the panels from being flung. */
  static final double DRAG = 20;

  private final double longest;

  Sewing(Assembly assembly) {
    int[] ends = assembly.stitches;
    longest =
        IntStream.range(0, ends.length / 2)
            .mapToDouble(
                i ->
                    assembly
                        .start
                        .vertex(ends[2 * i])
                        .distanceTo(assembly.start.vertex(ends[2 * i + 1])))
            .max()
            .orElse(0);
  }

  /** Returns how much longer a stitch may be at this time than it will be at last. */
  double slack(double time) {
    return Math.max(longest - SPEED * time, 0);
  }

  boolean isUnderWay(double time) {
    return slack(time) > 0;
  }
}
