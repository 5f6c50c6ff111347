package dev.clu;

import java.time.Duration;
import java.util.List;

/** What a trace comes to at one moment; {@link CLTrace} explains each figure. */
final class TraceFigures {
  final List<CLTrace.Row> rows;
  final Duration wall;
  final Duration accounted;
  final Duration busy;
  final Duration overlap;
  final long peakMemory;
  final List<String> advice;

  /** The native library calls this. */
  TraceFigures(
      CLTrace.Row[] rows,
      long wallNanos,
      long accountedNanos,
      long busyNanos,
      long overlapNanos,
      long peakMemory,
      String[] advice) {
    this.rows = List.of(rows);
    wall = Duration.ofNanos(wallNanos);
    accounted = Duration.ofNanos(accountedNanos);
    busy = Duration.ofNanos(busyNanos);
    overlap = Duration.ofNanos(overlapNanos);
    this.peakMemory = peakMemory;
    this.advice = List.of(advice);
  }

  Duration idle() {
    return wall.minus(busy);
  }
}
