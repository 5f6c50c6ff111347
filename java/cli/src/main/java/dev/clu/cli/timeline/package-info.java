/** Draws a trace's timeline, with a row for each thread and queue and a graph of memory. */
@NullMarked
package dev.clu.cli.timeline;

import org.jspecify.annotations.NullMarked;
