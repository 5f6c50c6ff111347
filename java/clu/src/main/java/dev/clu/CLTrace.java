package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.NativeLibrary;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Where the time went in a stretch of code: in which kernels, transfers, builds and waits.
 *
 * <pre>{@code
 * try (CLTrace trace = clu.trace()) {
 *   queue.launch(blur, range, in, out);
 *   System.out.println(trace);
 * }
 * }</pre>
 *
 * <p>It covers all threads and queues of one {@link CLU}. While it is open, each call for its
 * figures waits for the queued work, except what waits for a user event, and tells the state so
 * far. Calls and sections count once they have ended. When it is closed, they stay as they were
 * then. Its memory doesn't grow with its length.
 *
 * <p>Thread-safe, and several may be open at once. Its creator closes it.
 */
public final class CLTrace implements AutoCloseable {
  /**
   * The sums over the {@linkplain CLSpan spans} of one kind and name. After a thousand rows, spans
   * of further names share one called {@code (others)}.
   *
   * @param kind the spans' kind
   * @param name their name
   * @param section for commands, the {@link CLSection} or the line of the stream that queued them;
   *     otherwise empty
   * @param count how many there were
   * @param time the sum of their times
   * @param longest the greatest of their times
   * @param bytes the sum of the bytes that they moved or allocated
   */
  public record Row(
      CLSpan.Kind kind,
      String name,
      String section,
      long count,
      Duration time,
      Duration longest,
      long bytes) {

    /** The native library calls this. */
    Row(
        CLSpan.Kind kind,
        String name,
        String section,
        long count,
        long nanos,
        long longestNanos,
        long bytes) {
      this(
          kind,
          name,
          section,
          count,
          Duration.ofNanos(nanos),
          Duration.ofNanos(longestNanos),
          bytes);
    }

    /** Returns its bandwidth, or 0 if it took no time. */
    public double bytesPerSecond() {
      return time.isZero() ? 0 : bytes * 1e9 / time.toNanos();
    }
  }

  /** Null once the trace has ended. */
  private @Nullable Handle handle;

  /** Null until then. */
  private @Nullable TraceFigures last;

  CLTrace(CLContext context, @Nullable Path file) {
    String path = file == null ? null : NativeLibrary.pathOf(file);
    handle = new Handle(begin(context.handle, path), CLTrace.class);
  }

  private CLTrace(TraceFigures saved) {
    last = saved;
  }

  /**
   * Returns the figures of a saved trace, which need not be closed. It needs no driver.
   *
   * @throws IllegalArgumentException if the file can't be read, or is no trace of CLU's
   */
  public static CLTrace read(Path file) {
    Library.requireWithoutDrivers();
    return new CLTrace(readFile(NativeLibrary.pathOf(file), null));
  }

  /** Does {@link #read(Path)}, and gives {@code each} the spans, roughly in order of their ends. */
  public static CLTrace read(Path file, Consumer<? super CLSpan> each) {
    Library.requireWithoutDrivers();
    return new CLTrace(readFile(NativeLibrary.pathOf(file), requireNonNull(each, "each")));
  }

  /** Returns the table's rows: those of each kind together, and the longest first. */
  public List<Row> getRows() {
    return figures().rows;
  }

  /** Returns the time from its start to its end. */
  public Duration getWallTime() {
    return figures().wall;
  }

  /**
   * Returns the part of the wall time in which a thread was in CLU or a section, or a command ran.
   */
  public Duration getAccountedTime() {
    return figures().accounted;
  }

  /** Returns the part of the wall time in which a kernel or a transfer ran, on any queue. */
  public Duration getBusyTime() {
    return figures().busy;
  }

  /** Returns the rest of the wall time, in which the devices had nothing to do. */
  public Duration getIdleTime() {
    return figures().idle();
  }

  /** Returns the part of the busy time in which a kernel and a transfer ran at once. */
  public Duration getOverlapTime() {
    return figures().overlap;
  }

  /** Returns the most bytes that this process had in use on any one of the devices. */
  public long getPeakMemory() {
    return figures().peakMemory;
  }

  /**
   * Returns a remark on each known cause of slowness that the figures show, the costliest first.
   */
  public List<String> getAdvice() {
    return figures().advice;
  }

  /** Returns the figures as a table of several lines, which ends with the advice. */
  @Override
  public String toString() {
    return TraceTable.of(figures());
  }

  /**
   * Waits for the queued work, and ends the trace. Closing it again does nothing.
   *
   * @throws IllegalStateException if its file could not be written to the end; the figures are
   *     whole all the same
   */
  @Override
  public synchronized void close() {
    Handle open = handle;
    if (open != null) {
      last = end(open);
      handle = null;
      try {
        checkFile(open);
      } finally {
        open.close();
      }
    }
  }

  private synchronized TraceFigures figures() {
    return handle != null ? figuresSoFar(handle) : requireNonNull(last);
  }

  private static native long begin(Handle context, @Nullable String file);

  private static native TraceFigures figuresSoFar(Handle trace);

  private static native TraceFigures end(Handle trace);

  private static native void checkFile(Handle trace);

  private static native TraceFigures readFile(String file, @Nullable Consumer<? super CLSpan> each);
}
