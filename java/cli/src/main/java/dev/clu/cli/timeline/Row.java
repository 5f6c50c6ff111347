package dev.clu.cli.timeline;

import dev.clu.CLSpan;

/** One row of the timeline, which keeps no more than its pixels can show. */
interface Row {
  int HEIGHT = 20;

  /** Adds a span that lies between these pixels, which may be outside the row. */
  void add(CLSpan span, double left, double right);

  /** Draws it with its top left corner here. */
  void draw(Canvas canvas, double x, double y);
}
