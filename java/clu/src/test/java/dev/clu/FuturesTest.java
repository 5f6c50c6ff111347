package dev.clu;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Futures of real events in large numbers. {@code CompletionsTest} has the finer points. */
class FuturesTest extends OnDevice {
  private static final int COUNT = 5000;

  private static long futureThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("clu-future"))
        .count();
  }

  @Test
  void blockedActionsHoldFewThreadsAndNoOtherFuture() throws Exception {
    CompletableFuture<Void> release = new CompletableFuture<>();
    try (CLUserEvent gate = clu.createUserEvent()) {
      List<CompletableFuture<Void>> futures = Stream.generate(gate::toFuture).limit(COUNT).toList();
      CompletableFuture<?>[] actions =
          futures.stream()
              .map(future -> future.thenRun(release::join))
              .toArray(CompletableFuture<?>[]::new);
      gate.complete();
      collectUntil(() -> futures.stream().allMatch(CompletableFuture::isDone));
      CompletableFuture.allOf(queue.marker().toFuture()).get(20, SECONDS);
      assertThat(futureThreads()).isBetween(1L, 193L);
      release.complete(null);
      CompletableFuture.allOf(actions).get(20, SECONDS);
    } finally {
      release.complete(null);
    }
    collectUntil(() -> futureThreads() == 0);
  }

  @Test
  void cancelledFuturesAreNoLongerWatched() throws Exception {
    try (CLUserEvent gate = clu.createUserEvent()) {
      Stream.generate(gate::toFuture).limit(COUNT).forEach(future -> future.cancel(false));
      collectUntil(() -> futureThreads() == 0);
      assertThat(gate.isDone()).isFalse();
    }
  }
}
