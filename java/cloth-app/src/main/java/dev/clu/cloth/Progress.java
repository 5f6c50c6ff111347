package dev.clu.cloth;

import java.io.Console;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A progress bar on one line of a terminal. Elsewhere it prints nothing. */
final class Progress implements AutoCloseable {
  private static final int WIDTH = 30;
  private static final long NANOS_BETWEEN = 100_000_000;

  private final @Nullable PrintWriter terminal;
  private final int frames;
  private final long start = System.nanoTime();
  private long shownAt = start - NANOS_BETWEEN;
  private int length;

  Progress(@Nullable PrintWriter terminal, int frames) {
    this.terminal = terminal;
    this.frames = frames;
  }

  /**
   * Returns whether output goes to a terminal. From Java 22 a console may exist without one, so
   * this calls {@code Console.isTerminal} where that exists.
   */
  @SuppressWarnings("SystemConsoleNull")
  static boolean isOnTerminal() {
    Console console = System.console();
    try {
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException olderJava) {
      return true;
    }
  }

  void reached(int frame) {
    long now = System.nanoTime();
    if (now - shownAt >= NANOS_BETWEEN) {
      shownAt = now;
      int done = (int) ((long) WIDTH * frame / frames);
      double left = (now - start) * 1e-9 * (frames - frame) / frame;
      show(
          String.format(
              Locale.ROOT,
              "[%s%s] frame %d of %d, %.0f s left",
              "#".repeat(done),
              "-".repeat(WIDTH - done),
              frame,
              frames,
              left));
    }
  }

  /** Writes over what was shown, and goes back to the start of the line. */
  private void show(String text) {
    if (terminal != null) {
      terminal.print(text + " ".repeat(Math.max(length - text.length(), 0)) + "\r");
      terminal.flush();
      length = text.length();
    }
  }

  @Override
  public void close() {
    show("");
  }
}
