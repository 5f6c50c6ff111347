package dev.clu;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLCommandQueue.Option;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Commands that wait for each other, for the host, and for failures. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EventsTest extends OnDevice {
  /** Appends a digit, so a result shows the order of the launches. */
  private static final String APPEND =
      "kernel void append(global int* x, int digit) { *x = *x * 10 + digit; }";

  private CLKernel append;
  private CLBuffer<int[]> x;

  @BeforeEach
  void makeKernel() {
    append = clu.createKernelFromString(APPEND, "append.cl", "append");
    x = clu.createMem(new int[1]);
  }

  @Test
  void arraysAreReadAndFilledInTheQueuesOrder() {
    int[] array = {1};
    CLUserEvent gate = clu.createUserEvent();
    queue.writeAsync(x, array, gate);
    queue.launch(append, ONE, x, 3);
    queue.readAsync(x, array);
    queue.launch(append, ONE, x, 0);
    queue.writeAsync(x, array);
    queue.launch(append, ONE, x, 4);
    array[0] = 2;
    gate.complete();
    queue.finish();
    assertThat(array).containsExactly(23);
    assertThat(x.read()).containsExactly(234);
  }

  @Test
  void aHeldLaunchKeepsItsArgumentsAndLeavesTheKernelsAlone() {
    CLUserEvent gate = clu.createUserEvent();
    CLBuffer<int[]> y = clu.createMem(new int[1]);
    CLCommandQueue other = clu.createCommandQueue();
    CLEvent held = queue.launchAsync(append, ONE, List.of(gate), x, 1);
    other.launch(append, ONE, y, 2);
    assertThat(held.isDone()).isFalse();
    assertThatThrownBy(held::getHandle).isInstanceOf(IllegalStateException.class);
    assertThat(List.of(gate.complete(), gate.complete(), gate.fail("late")))
        .containsExactly(true, false, false);
    held.await();
    other.launch(append, ONE);
    assertThat(List.of(x.read()[0], y.read()[0])).containsExactly(1, 22);
  }

  @Test
  void eventsOrderSeveralQueues() {
    CLCommandQueue[] queues = {queue, clu.createCommandQueue(), clu.createCommandQueue()};
    int[] result = new int[1];
    CLEvent last = queues[1].writeAsync(x, new int[] {1});
    for (int digit = 2; digit < 9; digit++) {
      last =
          queues[digit % 3].launchAsync(
              append, digit == 5 ? CLRange.of(0) : ONE, List.of(last), x, digit);
    }
    queues[0].readAsync(x, result, last).await();
    assertThat(result).containsExactly(1234678);
  }

  @Test
  void anOutOfOrderQueueRunsWhatIsFreeAndHonoursBarriers() {
    assumeTrue(hasOutOfOrderQueues(), "the device has no out-of-order queues");
    CLCommandQueue free = clu.createCommandQueue(clu.getDevice(), Option.OUT_OF_ORDER);
    CLUserEvent gate = clu.createUserEvent();
    free.launchAsync(append, ONE, List.of(gate), x, 2);
    free.launchAsync(append, ONE, List.of(), x, 1).await();
    CLEvent marker = free.marker();
    free.barrier();
    CLEvent last = free.launchAsync(append, ONE, List.of(), x, 3);
    assertThat(marker.isDone() || last.isDone()).isFalse();
    gate.complete();
    marker.await();
    assertThat(x.read()).containsExactly(123);
  }

  @Test
  void aFailureReachesAllThatDependedOnItAndNothingLater() {
    CLUserEvent gate = clu.createUserEvent();
    CLEvent first = queue.launchAsync(append, ONE, List.of(gate), x, 1);
    queue.launch(append, ONE, x, 2);
    CompletableFuture<Void> elsewhere =
        clu.createCommandQueue().readAsync(x, new int[1], first).toFuture();
    gate.fail("no input");
    queue.launch(append, ONE, x, 3);
    assertThatThrownBy(first::await)
        .isInstanceOfSatisfying(CLException.class, e -> assertThat(e.getCode()).isEqualTo(-14))
        .hasMessageContaining("no input");
    assertThatThrownBy(elsewhere::join)
        .hasCauseInstanceOf(CLException.class)
        .hasMessageContaining("no input");
    assertThatThrownBy(queue::finish)
        .hasMessage("an earlier launch didn't run: a user event failed: no input");
    assertThatThrownBy(queue.marker(first)::await).isInstanceOf(CLException.class);
    assertThat(x.read()).containsExactly(3);
  }

  @Test
  void aLostLaunchIsReportedToItsOwnThreadAndNoOther() {
    CLBuffer<int[]> unrelated = clu.createMem(new int[] {5});
    CLUserEvent gate = clu.createUserEvent();
    queue.barrier(gate);
    queue.launch(append, ONE, x, 1);
    gate.fail("no input");
    assertThat(CompletableFuture.supplyAsync(unrelated::read).join()).containsExactly(5);
    assertThatThrownBy(x::read).isInstanceOf(CLException.class).hasMessageContaining("no input");
    assertThat(x.read()).containsExactly(0);
  }

  @Test
  void aForgottenOrClosedUserEventFails() throws InterruptedException {
    CompletableFuture<Void> forgotten = queue.marker(clu.createUserEvent()).toFuture();
    collectUntil(forgotten::isCompletedExceptionally);
    CLUserEvent gate = clu.createUserEvent();
    CLEvent waiting = queue.marker(gate);
    gate.close();
    assertThatThrownBy(waiting::await).hasMessageContaining("closed or forgotten");
  }

  @Test
  void workBehindAUserEventSurvivesEveryCloseAndIsNotBounded() {
    CLU own = CLU.open();
    CLUserEvent gate = own.createUserEvent();
    CLBuffer<float[]> one = own.createMem(new float[] {1});
    CLBuffer<float[]> sum = own.createMem(new float[1]);
    CLKernel saxpy = own.createKernelFromString(SAXPY, "s", "saxpy");
    own.getCommandQueue().barrier(gate).close();
    for (int i = 0; i < 10_000; i++) {
      own.getCommandQueue().launch(saxpy, ONE, 1f, one, sum);
    }
    one.close();
    saxpy.close();
    own.shutdown();
    gate.complete();
    assertThat(sum.read()).containsExactly(10_000);
  }

  @Test
  void theCollectorMayMoveOrDropTheHostsMemoryMeanwhile() {
    int[] data = new Random(5).ints(3_000_000).toArray();
    int[] result = new int[data.length];
    CLBuffer<int[]> big = clu.createMem(CLType.INT, data.length);
    CLUserEvent gate = clu.createUserEvent();
    queue.writeAsync(big, 0, data.clone(), 0, 1000, gate);
    queue.writeAsync(
        big,
        1000,
        ByteBuffer.allocateDirect(4 * data.length)
            .order(ByteOrder.nativeOrder())
            .asIntBuffer()
            .put(data)
            .position(1000));
    CLEvent read = queue.readAsync(big, 0, IntBuffer.wrap(result));
    System.gc();
    gate.complete();
    while (!read.isDone()) {
      System.gc();
    }
    assertThat(Arrays.mismatch(result, data)).isEqualTo(-1);
  }

  @Test
  void anActionMayThrowBlockEnqueueAndCloseItsEvent() throws Exception {
    CLUserEvent gate = clu.createUserEvent();
    CLEvent event = queue.launchAsync(append, ONE, List.of(gate), x, 1);
    CompletableFuture<Void> release = new CompletableFuture<>();
    event.toFuture().thenRun(release::join);
    CompletableFuture<Void> thrown =
        event
            .toFuture()
            .thenRun(
                () -> {
                  throw new ArithmeticException();
                });
    CompletableFuture<int[]> result =
        event
            .toFuture()
            .thenApply(
                done -> {
                  event.close();
                  queue.launch(append, ONE, x, 2);
                  return x.read();
                });
    gate.complete();
    assertThat(result.get(20, SECONDS)).containsExactly(12);
    assertThatThrownBy(thrown::join).hasCauseInstanceOf(ArithmeticException.class);
    release.complete(null);
  }

  @Test
  void aProfilingQueueGivesTimes() {
    assumeLaunchesDoNotWait();
    CLCommandQueue timed = clu.createCommandQueue(clu.getDevice(), Option.PROFILING);
    CLKernel slow = clu.createKernelFromString(RuntimeTest.SLOW, "slow.cl", "slow");
    CLBuffer<int[]> two = clu.createMem(new int[2]);
    long start = System.nanoTime();
    CLEvent launch = timed.launchAsync(slow, ONE, List.of(), two, 30_000_000);
    CLEvent read = timed.readAsync(two, new int[2]);
    assertThat(read.getRunTime()).isPositive();
    if (!hasTimer()) {
      assertThatThrownBy(launch::getRunTime)
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("has no timer");
      return;
    }
    Duration wall = Duration.ofNanos(System.nanoTime() - start);
    assertThat(launch.getRunTime()).isBetween(Duration.ofMillis(5), wall);
    assertThat(read.getWaitTime()).isBetween(launch.getRunTime().dividedBy(4), wall);
    assertThatThrownBy(() -> queue.marker().getRunTime())
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("clu.profiling");
  }

  @Test
  void launchesAndArraysTransfersHaveTheirTimestampsOnOneClock() {
    assumeTrue(hasTimer(), "the device has no timer");
    CLCommandQueue timed = clu.createCommandQueue(clu.getDevice(), Option.PROFILING);
    List<CLEvent> events =
        List.of(
            timed.launchAsync(append, ONE, List.of(), x, 1),
            timed.writeAsync(x, new int[] {2}),
            timed.launchAsync(append, ONE, List.of(), x, 3));
    long lastEnd = 0;
    for (CLEvent event : events) {
      CLEvent.Timestamps at = event.getTimestamps();
      assertThat(new long[] {at.queued(), at.submitted(), at.started(), at.ended()}).isSorted();
      assertThat(at.ended() - at.started()).isEqualTo(event.getRunTime().toNanos());
      assertThat(at.started()).as("the start of %s", event).isGreaterThanOrEqualTo(lastEnd);
      lastEnd = at.ended();
    }
    assertThatThrownBy(() -> queue.marker().getTimestamps()).hasMessageContaining("clu.profiling");
  }

  @Test
  void anEventTellsItsCommandAndState() {
    CLUserEvent gate = clu.createUserEvent();
    CLEvent launch = queue.launchAsync(append, ONE, List.of(gate), x, 1);
    assertThat(launch).hasToString("CLEvent[launch of append, pending on the host]");
    gate.complete();
    CLEvent read = queue.readAsync(x, new int[1]);
    read.await();
    assertThat(gate).hasToString("CLEvent[user event, complete]");
    assertThat(launch).hasToString("CLEvent[launch of append, complete]");
    assertThat(read).hasToString("CLEvent[read of 4 bytes, complete]");
    CLUserEvent refused = clu.createUserEvent();
    refused.fail("no");
    CLEvent marker = queue.marker(refused);
    assertThat(marker.toString()).startsWith("CLEvent[marker, failed: ").endsWith("no]");
    marker.close();
    assertThat(marker).hasToString("CLEvent[closed]");
  }

  @Test
  void anEventOfAnotherContextIsRefused() {
    try (CLU other = CLU.open();
        CLUserEvent foreign = other.createUserEvent()) {
      assertThatThrownBy(() -> queue.launchAsync(append, ONE, List.of(foreign), x, 1))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("another context");
      assertThatThrownBy(() -> other.getCommandQueue().readAsync(x, new int[1]))
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  /** Uses a queue on each of two devices, and exits with an action blocked and work held. */
  static final class TwoQueues {
    public static void main(String[] args) {
      List<CLDevice> both = CLDevice.find("cpu").getPlatform().getDevices();
      CLU clu = CLU.open(both.get(0), both.get(1));
      CLKernel append = clu.createKernelFromString(APPEND, "append.cl", "append");
      CLBuffer<int[]> x = clu.createMem(new int[1]);
      CLEvent first = clu.createCommandQueue(both.get(1)).launchAsync(append, ONE, List.of(), x, 1);
      CLEvent second = clu.getCommandQueue().launchAsync(append, ONE, List.of(first), x, 2);
      CompletableFuture<Void> done = second.toFuture();
      done.join();
      done.thenRun(() -> {}).thenRunAsync(new CompletableFuture<>()::join);
      System.out.println(
          x.read()[0] + " profiled " + (CLU.PROFILING && !second.getRunTime().isNegative()));
      clu.getCommandQueue().marker(clu.createUserEvent()).toFuture();
    }
  }

  @Test
  @Tag("pocl")
  void eachDeviceOfAContextHasItsQueueAndHeldWorkDoesNotStopTheExit(@TempDir Path folder)
      throws Exception {
    ChildJvm child =
        new ChildJvm(folder, TwoQueues.class)
            .env("POCL_DEVICES", "pthread pthread")
            .option("-Dclu.profiling=true");
    assertThat(child.run().succeeded()).isEqualTo("12 profiled true");
  }
}
