package dev.clu.cli.timeline;

import static java.util.Comparator.comparingDouble;

import dev.clu.CLSpan;
import dev.clu.CLSpan.Kind;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * The spans of a thread or a queue. One that is wide enough is a box with its name. The others are
 * stacked in each column of pixels, as high as the share of its time that they take.
 */
final class SpanRow implements Row {
  private record Box(double left, double right, Kind kind, String name) {}

  private static final double NARROWEST_BOX = 3;

  private final int width;
  private final List<Box> boxes = new ArrayList<>();
  private final Map<Kind, double[]> shares = new EnumMap<>(Kind.class);

  SpanRow(int width) {
    this.width = width;
  }

  @Override
  public void add(CLSpan span, double left, double right) {
    double from = Math.max(left, 0);
    double to = Math.min(right, width);
    // Only spans that are nested very deeply can make more boxes than there are pixels.
    if (to - from >= NARROWEST_BOX && boxes.size() < width) {
      boxes.add(new Box(from, to, span.kind(), span.name()));
    } else if (from < to) {
      double[] columns = shares.computeIfAbsent(span.kind(), kind -> new double[width]);
      for (int column = (int) from; column < to; column++) {
        columns[column] += Math.min(to, column + 1) - Math.max(from, column);
      }
    }
  }

  @Override
  public void draw(Canvas canvas, double x, double y) {
    // A span that is nested in another is drawn over it, and the outer one's name stops short of
    // it.
    boxes.sort(comparingDouble(Box::left).thenComparingDouble(box -> -box.right));
    for (int i = 0; i < boxes.size(); i++) {
      Box box = boxes.get(i);
      double end = i + 1 < boxes.size() ? Math.min(box.right, boxes.get(i + 1).left) : box.right;
      canvas.box(x + box.left, y, box.right - box.left - 0.5, HEIGHT, Style.colourOf(box.kind));
      String name = Style.fit(box.name, end - box.left - 6);
      if (!name.isEmpty()) {
        canvas.text(x + box.left + 3, y + HEIGHT - 6, name, Style.INK);
      }
    }
    double[] stacked = new double[width];
    shares.forEach(
        (kind, columns) -> {
          for (int column = 0; column < width; column++) {
            // Even the briefest span can be seen.
            double height =
                Math.min(Math.max(HEIGHT * columns[column], 2), HEIGHT - stacked[column]);
            if (columns[column] > 0 && height > 0) {
              stacked[column] += height;
              canvas.box(x + column, y + HEIGHT - stacked[column], 1, height, Style.colourOf(kind));
            }
          }
        });
  }
}
