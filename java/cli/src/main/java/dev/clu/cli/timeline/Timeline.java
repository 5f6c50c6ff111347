package dev.clu.cli.timeline;

import dev.clu.CLSpan;
import dev.clu.cli.timeline.TrackCensus.Content;
import dev.clu.cli.timeline.TrackCensus.RowId;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Lays out the picture: an axis of time, the rows under their devices, and a legend. */
public final class Timeline {
  /** The picture's width in pixels. */
  public static final int WIDTH = 1000;

  private static final int MAX_ROWS = 32;
  private static final int MARGIN = 10;
  private static final int PLOT_LEFT = 150;
  private static final int PLOT_WIDTH = WIDTH - PLOT_LEFT - MARGIN;
  private static final int PITCH = Row.HEIGHT + 4;

  private final double from;
  private final double nanosPerPixel;
  private final int rowsLeftOut;
  private final Map<RowId, Row> rows = new LinkedHashMap<>();
  private final Set<CLSpan.Kind> kinds = EnumSet.noneOf(CLSpan.Kind.class);

  /** Creates an empty timeline between these nanoseconds, with the busiest rows of the census. */
  public Timeline(TrackCensus census, double from, double to) {
    this.from = from;
    nanosPerPixel = Math.max(to - from, 1) / PLOT_WIDTH;
    for (RowId key : census.busiest(MAX_ROWS)) {
      rows.put(
          key,
          key.content() == Content.MEMORY ? new MemoryRow(PLOT_WIDTH) : new SpanRow(PLOT_WIDTH));
    }
    rowsLeftOut = census.size() - rows.size();
  }

  /** Adds a span, unless its row is left out. */
  public void add(CLSpan span) {
    Row row = rows.get(RowId.of(span));
    if (row != null) {
      double left = (span.start().toNanos() - from) / nanosPerPixel;
      double right = left + span.time().toNanos() / nanosPerPixel;
      row.add(span, left, right);
      if (left < PLOT_WIDTH && right > 0 && span.kind() != CLSpan.Kind.MEMORY) {
        kinds.add(span.kind());
      }
    }
  }

  /** Returns the picture's height in pixels. */
  public int height() {
    int headings = (int) rows.keySet().stream().map(RowId::device).distinct().count();
    return PITCH * (rows.size() + headings + 2) + MARGIN;
  }

  /** Draws it on a canvas of its size. */
  public void draw(Canvas canvas) {
    canvas.box(0, 0, WIDTH, height(), Style.PAPER);
    drawAxis(canvas);
    int y = PITCH;
    String device = null;
    for (Map.Entry<RowId, Row> entry : rows.entrySet()) {
      RowId key = entry.getKey();
      if (!key.device().equals(device)) {
        device = key.device();
        label(
            canvas,
            MARGIN,
            y,
            Style.fit(device.isEmpty() ? "Host" : device, WIDTH - 2 * MARGIN),
            Style.INK);
        y += PITCH;
      }
      String name = key.track() + (key.content() == Content.SECTIONS ? ", sections" : "");
      label(canvas, 2 * MARGIN, y, Style.fit(name, PLOT_LEFT - 2.5 * MARGIN), Style.FAINT_INK);
      canvas.box(PLOT_LEFT, y, PLOT_WIDTH, Row.HEIGHT, Style.LANE);
      entry.getValue().draw(canvas, PLOT_LEFT, y);
      y += PITCH;
    }
    drawLegend(canvas, y + 4);
  }

  /** Ticks are 1, 2 or 5 times a power of ten apart, and at least 90 pixels. */
  private void drawAxis(Canvas canvas) {
    double least = Math.max(90 * nanosPerPixel, 1);
    long power = (long) Math.pow(10, Math.floor(Math.log10(least)));
    long step = power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
    for (long tick = (long) Math.ceil(from / step) * step; ; tick += step) {
      double x = PLOT_LEFT + (tick - from) / nanosPerPixel;
      if (x > PLOT_LEFT + PLOT_WIDTH || tick < 0) {
        return;
      }
      canvas.box(x, MARGIN / 2.0, 1, height() - PITCH - 1.5 * MARGIN, Style.GRID);
      String millis = BigDecimal.valueOf(tick, 6).stripTrailingZeros().toPlainString() + " ms";
      if (x + 4 + millis.length() * Canvas.CHARACTER_WIDTH < WIDTH) {
        label(canvas, x + 4, 2, millis, Style.FAINT_INK);
      }
    }
  }

  private void drawLegend(Canvas canvas, int y) {
    double x = PLOT_LEFT;
    for (CLSpan.Kind kind : kinds) {
      String name = kind.name().toLowerCase(Locale.ROOT).replace('_', ' ');
      canvas.box(x, y + 5, 10, 10, Style.colourOf(kind));
      label(canvas, x + 14, y, name, Style.FAINT_INK);
      x += 28 + name.length() * Canvas.CHARACTER_WIDTH;
    }
    if (rowsLeftOut > 0) {
      label(canvas, MARGIN, y, "and " + rowsLeftOut + " more", Style.FAINT_INK);
    }
  }

  private static void label(Canvas canvas, double x, double rowTop, String text, int colour) {
    canvas.text(x, rowTop + Row.HEIGHT - 6, text, colour);
  }
}
