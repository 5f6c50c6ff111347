package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The waits that have a time limit, and that an interrupt ends. */
class TimeLimitsTest extends OnDevice {
  private static final Duration BRIEF = Duration.ofMillis(30);
  private static final Duration FOR_EVER = ChronoUnit.FOREVER.getDuration();

  private static void soon(Runnable action) {
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(action);
  }

  @Test
  void aWaitThatRunsOutLeavesTheWorkToALaterOne() throws InterruptedException {
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1);
    CLUserEvent gate = clu.createUserEvent();
    CLEvent filled = queue.fillAsync(x, 0, 1, new int[] {7}, gate);
    long start = System.nanoTime();
    assertThat(filled.await(BRIEF)).isFalse();
    assertThat(queue.finish(BRIEF)).isFalse();
    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(BRIEF.multipliedBy(2));
    assertThat(queue.finish(Duration.ofSeconds(-1))).isFalse();
    soon(gate::complete);
    assertThat(queue.finish(FOR_EVER)).isTrue();
    assertThat(filled.await(Duration.ZERO)).isTrue();
    assertThat(x.read()).containsExactly(7);
  }

  @Test
  void aRunningKernelIsNotWaitedForPastTheLimit() throws InterruptedException {
    assumeLaunchesDoNotWait();
    try (LongWork work = new LongWork(clu)) {
      CLEvent end = work.start(queue, Duration.ofSeconds(1));
      assertThat(end.await(BRIEF)).isFalse();
      assertThat(queue.finish(BRIEF)).isFalse();
      assertThat(end.await(FOR_EVER)).isTrue();
    }
  }

  @Test
  void anInterruptEndsAWaitAndIsCleared() {
    try (CLUserEvent gate = clu.createUserEvent()) {
      queue.marker(gate);
      soon(Thread.currentThread()::interrupt);
      assertThatThrownBy(() -> gate.await(FOR_EVER)).isInstanceOf(InterruptedException.class);
      soon(Thread.currentThread()::interrupt);
      assertThatThrownBy(() -> queue.finish(FOR_EVER)).isInstanceOf(InterruptedException.class);
      gate.complete();
      Thread.currentThread().interrupt();
      assertThatThrownBy(() -> gate.await(FOR_EVER)).isInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isFalse();
    }
  }

  @Test
  void failuresAreThrownAsTheyAreWithoutALimit() throws InterruptedException {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1);
    CLUserEvent gate = clu.createUserEvent();
    CLEvent gated = queue.launchAsync(saxpy, ONE, List.of(gate), 1f, x, x);
    queue.launch(saxpy, ONE);
    soon(() -> gate.fail("no input"));
    assertThatThrownBy(() -> queue.finish(FOR_EVER))
        .isInstanceOf(CLException.class)
        .hasMessageContainingAll("an earlier launch didn't run", "no input");
    assertThatThrownBy(() -> gated.await(BRIEF)).hasMessageContaining("no input");
    assertThat(queue.finish(FOR_EVER)).isTrue();
  }
}
