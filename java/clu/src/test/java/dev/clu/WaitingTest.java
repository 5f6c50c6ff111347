package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** One thread's slow or stuck work holds up nobody who doesn't depend on it. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@DisabledIfEnvironmentVariable(
    named = "CLU_CHECK",
    matches = "true",
    disabledReason = "a checked launch waits for its kernel")
class WaitingTest extends OnDevice {
  private static final Duration LONG = Duration.ofSeconds(2);
  private static final String COUNT = "kernel void count(global int* x) { x[0]++; }";

  private LongWork work;

  @BeforeAll
  void timeTheWork() {
    work = new LongWork(clu);
  }

  @AfterEach
  void finish() {
    queue.finish();
  }

  @Test
  void makingMemoryDoesNotWaitForTheDefaultQueue() {
    CLEvent end = work.start(queue, LONG);
    CLBuffer<int[]> zeros = clu.createMem(CLType.INT, 1 << 20);
    CLBuffer<int[]> copy = clu.createMem(new int[] {1, 2});
    ByteBuffer pinned = clu.createPinnedMemory(1 << 20);
    assertThat(end.isDone()).isFalse();
    assertThat(zeros.read()).containsOnly(0);
    assertThat(copy.read()).containsExactly(1, 2);
    assertThat(pinned.mismatch(ByteBuffer.allocate(1 << 20))).isEqualTo(-1);
  }

  @Test
  void slicingDoesNotWaitForTheDefaultQueue() {
    assumeFalse(hasQuirk("disjoint-slices"), "this driver needs an idle context for a new slice");
    CLBuffer<int[]> whole = clu.createMem(CLType.INT, 1024);
    CLEvent end = work.start(queue, LONG, whole);
    CLBuffer<int[]> head = whole.slice(0, 2);
    assertThat(end.isDone()).isFalse();
    assertThat(head.read()[0]).isPositive();
  }

  @Test
  void anAsynchronousReadReturnsBeforeTheKernelEnds() {
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1 << 18);
    List<ByteBuffer> targets =
        List.of(clu.createPinnedMemory(1 << 20), ByteBuffer.allocateDirect(1 << 20));
    CLEvent end = work.start(queue, LONG, x);
    CLBuffer<byte[]> bytes = x.as(CLType.BYTE);
    List<CLEvent> reads = targets.stream().map(to -> queue.readAsync(bytes, 0, to)).toList();
    assertThat(end.isDone()).isFalse();
    reads.forEach(CLEvent::await);
    assertThat(targets.get(0).getInt(0)).isPositive();
    assertThat(targets.get(0)).isEqualTo(targets.get(1));
  }

  @Test
  void aLongReadDoesNotHoldUpTheCollector() throws Exception {
    CLBuffer<int[]> big = clu.createMem(CLType.INT, 1 << 20);
    work.start(queue, LONG, big);
    CompletableFuture<int[]> read = CompletableFuture.supplyAsync(big::read);
    Thread.sleep(50);
    WeakReference<Object> garbage = new WeakReference<>(new Object());
    System.gc();
    assertThat(garbage.get()).isNull();
    assertThat(read).isNotDone();
    assertThat(read.get()[0]).isPositive();
  }

  @Test
  void droppedPinnedMemoryDoesNotHoldUpTheReleaseOfOtherThings() throws InterruptedException {
    clu.createPinnedMemory(1 << 20);
    CLEvent end = work.start(queue, LONG.multipliedBy(2));
    System.gc();
    Thread.sleep(100);
    try (CLU other = CLU.open()) {
      // A user event fails when the cleaner releases it.
      CLEvent released = other.getCommandQueue().marker(other.createUserEvent());
      collectUntil(released::isDone);
    }
    assertThat(end.isDone()).isFalse();
  }

  @Test
  void aKernelThatOutrunsOneQueueCanBeLaunchedOnAnotherAndClosed() throws Exception {
    CLKernel count = clu.createKernelFromString(COUNT, "count.cl", "count");
    CLBuffer<int[]> flooded = clu.createMem(CLType.INT, 1);
    CLBuffer<int[]> free = clu.createMem(CLType.INT, 1);
    queue.launch(count, ONE, free);
    queue.finish();
    CLEvent end = work.start(queue, LONG.multipliedBy(2));
    AtomicInteger launches = new AtomicInteger();
    CompletableFuture<Void> flood =
        CompletableFuture.runAsync(
            () -> {
              while (true) {
                queue.launch(count, ONE, flooded);
                launches.incrementAndGet();
              }
            });
    // By then the flood is thousands of commands ahead, and has been made to wait.
    Thread.sleep(1000);
    try (CLCommandQueue idle = clu.createCommandQueue()) {
      idle.launch(count, ONE, free);
      count.close();
      assertThat(end.isDone()).as("done, after %s launches", launches).isFalse();
    }
    assertThatThrownBy(flood::join).hasMessageEndingWith("the kernel has been closed");
    assertThat(List.of(flooded.read()[0], free.read()[0])).containsExactly(launches.get(), 2);
  }

  /**
   * Writes a buffer behind a launch that waits for a user event, for longer than CLU's patience.
   */
  static final class Stalled {
    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        CLKernel count = clu.createKernelFromString(COUNT, "count.cl", "count");
        CLBuffer<int[]> unrelated = clu.createMem(CLType.INT, 1);
        CLUserEvent gate = makeTheGate(clu);
        clu.getCommandQueue().launchAsync(count, ONE, List.of(gate), clu.createMem(new int[1]));
        CompletableFuture.delayedExecutor(7, TimeUnit.SECONDS).execute(gate::complete);
        unrelated.write(new int[] {1});
        System.out.println("written");
      }
    }

    static CLUserEvent makeTheGate(CLU clu) {
      return clu.createUserEvent();
    }
  }

  @Test
  void aLongWaitBehindAUserEventIsLoggedOnceWithThePlaceThatMadeIt(@TempDir Path folder)
      throws Exception {
    assertThat(new ChildJvm(folder, Stalled.class).run().succeeded())
        .containsOnlyOnce("behind a user event")
        .containsPattern("made at .*Stalled.makeTheGate\\(WaitingTest.java:\\d+\\)")
        .endsWith("written");
  }
}
