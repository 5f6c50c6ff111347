package dev.clu.cli.timeline;

import dev.clu.CLSpan;
import java.util.Arrays;
import java.util.Locale;

/** A graph of the memory in use on a device, with the highest value of each column of pixels. */
final class MemoryRow implements Row {
  /** The first element of each stands for all that came before the row. -1 means no change. */
  private final long[] highest;

  private final long[] last;

  MemoryRow(int width) {
    highest = new long[1 + width];
    last = new long[1 + width];
    Arrays.fill(last, -1);
  }

  @Override
  public void add(CLSpan span, double left, double right) {
    if (left < last.length - 1) {
      int index = (int) Math.max(0, left + 1);
      highest[index] = Math.max(highest[index], span.bytes());
      last[index] = span.bytes();
    }
  }

  @Override
  public void draw(Canvas canvas, double x, double y) {
    long[] levels = new long[last.length - 1];
    long carried = 0;
    for (int column = 0; column < levels.length; column++) {
      carried = last[column] < 0 ? carried : last[column];
      levels[column] = Math.max(carried, highest[column + 1]);
    }
    long peak = Arrays.stream(levels).max().orElseThrow();
    int start = 0;
    for (int end = 1; end <= levels.length; end++) {
      if (end == levels.length || levels[end] != levels[start]) {
        double height = HEIGHT * (double) levels[start] / Math.max(peak, 1);
        canvas.box(
            x + start,
            y + HEIGHT - height,
            end - start,
            height,
            Style.colourOf(CLSpan.Kind.MEMORY));
        start = end;
      }
    }
    canvas.text(
        x + 3,
        y + HEIGHT - 6,
        String.format(Locale.ROOT, "up to %.3f MiB", peak / 0x1p20),
        Style.INK);
  }
}
