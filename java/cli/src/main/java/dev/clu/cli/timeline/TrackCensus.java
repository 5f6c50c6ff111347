package dev.clu.cli.timeline;

import static java.util.Comparator.comparing;

import dev.clu.CLSpan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds which rows a stretch of a trace needs, and which of them are the busiest. */
public final class TrackCensus {
  /** What a row shows. A thread's sections have a row above that of its other spans. */
  enum Content {
    SECTIONS,
    WORK,
    MEMORY
  }

  /** Identifies a row. */
  record RowId(String device, long trackId, String track, Content content) {
    static RowId of(CLSpan span) {
      Content content =
          switch (span.kind()) {
            case SECTION -> Content.SECTIONS;
            case MEMORY -> Content.MEMORY;
            default -> Content.WORK;
          };
      return new RowId(span.device(), span.trackId(), span.track(), content);
    }
  }

  private final double from;
  private final double to;
  private final Map<RowId, Double> busyNanos = new HashMap<>();

  /** Looks at the stretch between these nanoseconds. */
  public TrackCensus(double from, double to) {
    this.from = from;
    this.to = to;
  }

  /** Counts a span. */
  public void add(CLSpan span) {
    double start = (double) span.start().toNanos();
    double inside = Math.min(start + span.time().toNanos(), to) - Math.max(start, from);
    if (span.kind() == CLSpan.Kind.MEMORY) {
      busyNanos.put(RowId.of(span), Double.POSITIVE_INFINITY);
    } else if (inside >= 0) {
      busyNanos.merge(RowId.of(span), inside, Double::sum);
    }
  }

  int size() {
    return busyNanos.size();
  }

  /** Returns the busiest rows from top to bottom: the host's, and then each device's. */
  List<RowId> busiest(int count) {
    return busyNanos.entrySet().stream()
        .sorted(Map.Entry.<RowId, Double>comparingByValue().reversed())
        .limit(count)
        .map(Map.Entry::getKey)
        .sorted(
            comparing(RowId::device)
                .thenComparing(key -> key.content == Content.MEMORY)
                .thenComparing(RowId::track)
                .thenComparing(RowId::trackId)
                .thenComparing(RowId::content))
        .toList();
  }
}
