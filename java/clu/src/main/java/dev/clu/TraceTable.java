package dev.clu;

import static java.util.stream.Collectors.joining;

import dev.clu.CLSpan.Kind;
import dev.clu.CLTrace.Row;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Lays a trace's figures out as plain text. */
final class TraceTable {
  /** What could break a line, or command a terminal. */
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private static final int LONGEST_NAME = 100;
  private static final int TEXT_COLUMNS = 2;
  private static final List<String> HEADINGS =
      List.of("Kind", "Name", "Count", "Total ms", "Share", "Mean ms", "Max ms", "Size", "GB/s");

  private TraceTable() {}

  static String of(TraceFigures figures) {
    Duration wall = figures.wall;
    List<String> lines = new ArrayList<>();
    lines.add(
        format(
            "Wall time %s ms, of which the trace accounts for %s",
            millis(wall), share(figures.accounted, wall)));
    lines.add(
        format(
            "Device busy %s ms (%s), idle %s ms (%s)",
            millis(figures.busy),
            share(figures.busy, wall),
            millis(figures.idle()),
            share(figures.idle(), wall)));
    lines.add(
        format(
            "Kernels and transfers overlap for %s ms; peak device memory %s",
            millis(figures.overlap), size(figures.peakMemory)));
    if (!figures.rows.isEmpty()) {
      List<List<String>> cells = new ArrayList<>(List.of(HEADINGS));
      figures.rows.forEach(row -> cells.add(cellsOf(row, wall)));
      lines.add("");
      lines.addAll(aligned(cells));
    }
    if (!figures.advice.isEmpty()) {
      lines.addAll(List.of("", "Advice"));
      figures.advice.forEach(advice -> lines.add("- " + printable(advice)));
    }
    return String.join("\n", lines);
  }

  private static List<String> cellsOf(Row row, Duration wall) {
    String name = row.section().isEmpty() ? row.name() : row.name() + " (" + row.section() + ")";
    if (name.codePointCount(0, name.length()) > LONGEST_NAME) {
      name = name.substring(0, name.offsetByCodePoints(0, LONGEST_NAME - 3)) + "...";
    }
    boolean hasBandwidth = row.kind() == Kind.TRANSFER && row.bytesPerSecond() > 0;
    return List.of(
        row.kind().name().toLowerCase(Locale.ROOT).replace('_', ' '),
        printable(name),
        Long.toString(row.count()),
        millis(row.time()),
        share(row.time(), wall),
        millis(row.time().dividedBy(row.count())),
        millis(row.longest()),
        row.bytes() > 0 ? size(row.bytes()) : "",
        hasBandwidth ? format("%.2f", row.bytesPerSecond() / 1e9) : "");
  }

  /** Pads text on its right, and numbers on their left. */
  private static List<String> aligned(List<List<String>> cells) {
    String layout =
        IntStream.range(0, HEADINGS.size())
            .mapToObj(
                column ->
                    (column < TEXT_COLUMNS ? "%-" : "%")
                        + cells.stream()
                            .mapToInt(row -> row.get(column).length())
                            .max()
                            .orElseThrow()
                        + "s")
            .collect(joining("  "));
    return cells.stream().map(row -> format(layout, row.toArray()).stripTrailing()).toList();
  }

  private static String millis(Duration time) {
    return format("%.3f", time.toNanos() / 1e6);
  }

  private static String share(Duration part, Duration whole) {
    return format("%.0f%%", 100.0 * part.toNanos() / Math.max(whole.toNanos(), 1));
  }

  private static String size(long bytes) {
    int power = Math.min(4, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10);
    return power == 0
        ? bytes + " B"
        : format("%.1f %ciB", bytes / Math.pow(1024, power), "KMGT".charAt(power - 1));
  }

  private static String printable(String text) {
    return UNPRINTABLE.matcher(text).replaceAll("?");
  }

  @SuppressWarnings("AnnotateFormatMethod") // That annotation would be a dependency.
  private static String format(String layout, Object... values) {
    return String.format(Locale.ROOT, layout, values);
  }
}
