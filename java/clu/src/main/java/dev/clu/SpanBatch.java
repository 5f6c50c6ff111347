package dev.clu;

import java.time.Duration;
import java.util.function.Consumer;

/** Spans as the native library packs them; see {@code rust/jni/src/bridge/spans.rs}. */
final class SpanBatch {
  private static final int NUMBERS_PER_SPAN = 10;
  private static final CLSpan.Kind[] KINDS = CLSpan.Kind.values();

  private final long[] numbers;
  private final String[] texts;

  SpanBatch(long[] numbers, String[] texts) {
    this.numbers = numbers;
    this.texts = texts;
  }

  /** The native library calls this too. */
  void forEach(Consumer<? super CLSpan> action) {
    for (int at = 0; at < numbers.length; at += NUMBERS_PER_SPAN) {
      action.accept(
          new CLSpan(
              KINDS[(int) numbers[at]],
              text(at + 1),
              text(at + 2),
              text(at + 3),
              text(at + 4),
              text(at + 5),
              numbers[at + 6],
              Duration.ofNanos(numbers[at + 7]),
              Duration.ofNanos(numbers[at + 8]),
              numbers[at + 9]));
    }
  }

  private String text(int at) {
    return texts[(int) numbers[at]];
  }
}
