package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLCommandQueue.Option;
import dev.clu.CLSpan.Kind;
import dev.clu.CLTrace.Row;
import dev.clu.internal.Collector;
import dev.clu.stream.CLStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The figures of {@code clu.trace()}. */
class TraceTest extends OnDevice {
  /** Its result shows whether the launches kept their order. */
  private static final String MIX =
      "kernel void mix_in(global int* x, int n) { *x = *x * 31 + n; }";

  private CLKernel mix;
  private CLBuffer<int[]> x;

  @BeforeAll
  void makeKernel() {
    mix = clu.createKernelFromString(MIX, "mix.cl", "mix_in");
    x = clu.createMem(CLType.INT, 1);
    queue.launch(mix, ONE, x, 0);
  }

  private static List<Row> rows(CLTrace trace, Kind kind) {
    return trace.getRows().stream().filter(row -> row.kind() == kind).toList();
  }

  private static long launches(CLTrace trace) {
    return rows(trace, Kind.KERNEL).stream().mapToLong(Row::count).sum();
  }

  @Test
  void everyKindOfWorkIsCountedWithItsBytes() {
    CLTrace trace = clu.trace();
    try (trace;
        CLKernel saxpy = saxpy();
        CLKernel again = saxpy();
        CLBuffer<float[]> a = clu.createMem(CLType.FLOAT, 1 << 20);
        CLBuffer<float[]> b = clu.createMem(CLType.FLOAT, 1 << 20)) {
      a.write(new float[1 << 20]);
      queue.writeAsync(b, 0, new float[100], 0, 100).close();
      queue.launch(saxpy, CLRange.of(64), 2f, a, b);
      queue.launchAsync(again, CLRange.of(64), List.of(), 2f, a, b).close();
      queue.copyAsync(a, 0, b, 0, 25).close();
      queue.finish();
      b.read(0, new float[5], 0, 5);
      Collector.collect();
    }
    assertThat(trace.getRows())
        .extracting(Row::kind, Row::name, Row::count, Row::bytes)
        .contains(
            tuple(Kind.KERNEL, "saxpy", 2L, 0L),
            tuple(Kind.TRANSFER, "write", 2L, (4L << 20) + 400),
            tuple(Kind.TRANSFER, "copy", 1L, 100L),
            tuple(Kind.TRANSFER, "read", 1L, 20L),
            tuple(Kind.ALLOCATION, "allocate", 2L, 8L << 20),
            tuple(Kind.CALL, "launch", 2L, 0L),
            tuple(Kind.WAIT, "finish", 1L, 0L));
    // The first may have come from the disk.
    assertThat(
            trace.getRows().stream()
                .filter(row -> row.name().equals("saxpy.cl"))
                .mapToLong(Row::count)
                .sum())
        .isEqualTo(2);
    assertThat(rows(trace, Kind.CACHE_HIT)).isNotEmpty();
    assertThat(rows(trace, Kind.ALLOCATION)).extracting(Row::name).contains("collect garbage");
    assertThat(trace.getPeakMemory()).isGreaterThanOrEqualTo(8 << 20);
    assertThat(trace.getBusyTime()).isPositive().isLessThan(trace.getAccountedTime());
    assertThat(trace.toString())
        .containsPattern("\ntransfer +write +2 .* 4\\.0 MiB +\\d+\\.\\d\\d\n");
  }

  @Test
  void aKernelTakesAsLongAsItsEventSays() {
    assumeTrue(hasTimer(), "the device has no timer");
    try (CLCommandQueue timed = clu.createCommandQueue(clu.getDevice(), Option.PROFILING);
        CLTrace trace = clu.trace();
        CLEvent launch = timed.launchAsync(mix, ONE, List.of(), x, 1)) {
      assertThat(rows(trace, Kind.KERNEL))
          .extracting(Row::time)
          .containsExactly(launch.getRunTime());
    }
  }

  @Test
  void aTraceHasOnlyItsOwnStretchAndItsOwnClu() {
    try (CLU other = CLU.open();
        CLTrace elsewhere = other.trace()) {
      queue.launch(mix, ONE, x, 1);
      CLTrace outer = clu.trace();
      queue.launch(mix, ONE, x, 1);
      CLTrace inner = clu.trace();
      queue.launch(mix, ONE, x, 1);
      inner.close();
      queue.launch(mix, ONE, x, 1);
      outer.close();
      String table = outer.toString();
      queue.launch(mix, ONE, x, 1);
      outer.close();
      assertThat(List.of(launches(inner), launches(outer), launches(elsewhere)))
          .containsExactly(1L, 3L, 0L);
      assertThat(outer).hasToString(table);
    }
  }

  @Test
  void launchesKeepTheirOrderWhileTracesComeAndGo() throws Exception {
    x.write(new int[1]);
    // Each burst of launches races with the start or the end of a trace.
    Semaphore bursts = new Semaphore(0);
    CompletableFuture<Integer> expected =
        CompletableFuture.supplyAsync(
            () -> {
              int result = 0;
              for (int n = 0; n < 4000; n++) {
                if (n % 40 == 0) {
                  bursts.release();
                }
                queue.launch(mix, ONE, x, n);
                result = result * 31 + n;
                while (n % 40 == 39 && bursts.availablePermits() > 0) {
                  Thread.yield();
                }
              }
              return result;
            });
    for (int i = 0; i < 50; i++) {
      bursts.acquire();
      try (CLTrace trace = clu.trace()) {
        bursts.acquire();
      }
    }
    int result = expected.get();
    assertThat(x.read()).containsExactly(result);
  }

  @Test
  void workBehindAUserEventIsNotWaitedForButIsCountedOnceItHasRun() {
    try (CLTrace trace = clu.trace();
        CLUserEvent gate = clu.createUserEvent()) {
      queue.launchAsync(mix, ONE, List.of(gate), x, 1).close();
      queue.launch(mix, ONE, x, 2);
      assertThat(launches(trace)).isZero();
      gate.complete();
      assertThat(launches(trace)).isEqualTo(2);
    }
  }

  @Test
  void aQueueThatAnotherBindingHasStaysTheSameAndIsSaidToHaveNoTimes() {
    try (CLCommandQueue shared = clu.createCommandQueue()) {
      long handle = shared.getHandle();
      try (CLTrace trace = clu.trace()) {
        shared.launch(mix, ONE, x, 1);
        assertThat(shared.getHandle()).isEqualTo(handle);
        assertThat(launches(trace)).isEqualTo(1);
        assertThat(trace.getAdvice()).singleElement().asString().contains("no times for 1 ");
      }
    }
  }

  @Test
  void theDefaultQueueIsTimedOnlyForTheTrace() {
    assumeTrue(hasTimer(), "the device has no timer");
    try (CLTrace trace = clu.trace()) {
      queue.launch(mix, ONE, x, 1);
      assertThat(rows(trace, Kind.KERNEL).get(0).time()).isPositive();
      assertThat(trace.getAdvice()).isEmpty();
    }
    try (CLU fresh = CLU.open();
        CLKernel own = fresh.createKernelFromString(MIX, "mix.cl", "mix_in");
        CLBuffer<int[]> y = fresh.createMem(CLType.INT, 1)) {
      fresh.trace().close();
      // This keeps the queue as the first trace left it.
      fresh.getCommandQueue().getHandle();
      try (CLTrace trace = fresh.trace()) {
        fresh.getCommandQueue().launch(own, ONE, y, 1);
        assertThat(trace.getBusyTime()).isZero();
      }
    }
  }

  @Test
  void commandsCarryTheInnermostSection() {
    try (CLSection untraced =
            CLSection.open(
                clu,
                () -> {
                  throw new AssertionError("asked for a name");
                });
        CLTrace trace = clu.trace()) {
      try (CLSection outer = CLSection.open(clu, "outer")) {
        try (CLSection inner = CLSection.open(clu, "inner\n\u001b[2J")) {
          queue.launch(mix, ONE, x, 1);
        }
        queue.launch(mix, ONE, x, 1);
      }
      queue.launch(mix, ONE, x, 1);
      assertThat(rows(trace, Kind.KERNEL))
          .extracting(Row::section)
          .containsExactlyInAnyOrder("inner\n\u001b[2J", "outer", "");
      assertThat(trace.toString()).contains("mix_in (inner??[2J) ");
    }
  }

  @Test
  void aStreamsPassesCarryTheUsersLine() {
    try (CLTrace trace = clu.trace()) {
      int line = new Throwable().getStackTrace()[0].getLineNumber() + 1;
      assertThat(CLStream.range(clu, 1000).filter(i -> i % 2 == 0).count()).isEqualTo(500);
      assertThat(rows(trace, Kind.KERNEL))
          .extracting(Row::section)
          .containsOnly("count at TraceTest.java:" + line);
    }
  }

  private String adviceFor(int rounds, Runnable round) {
    try (CLTrace trace = clu.trace()) {
      for (int i = 0; i < rounds; i++) {
        round.run();
      }
      return String.join("\n", trace.getAdvice());
    }
  }

  @Test
  void eachKnownCauseGetsItsAdvice() {
    assumeLaunchesDoNotWait();
    assertThat(adviceFor(3, () -> build(SAXPY).close())).contains("3 builds of the same test.cl");
    assertThat(adviceFor(300, () -> x.write(new int[1]))).contains("300 tiny transfers");
    assertThat(adviceFor(300, () -> queue.launch(mix, ONE, x, 1))).doesNotContain("waits");
    assumeTrue(hasTimer(), "the device has no timer");
    Runnable launchAndWait =
        () -> {
          queue.launch(mix, ONE, x, 1);
          queue.finish();
        };
    assertThat(adviceFor(2000, launchAndWait)).contains("2000 waits, one after each launch");
  }

  @Test
  void aTransferOverlapsTheKernelsOfAnotherQueueButNotThoseOfItsOwn() throws Exception {
    assumeLaunchesDoNotWait();
    assumeTrue(hasTimer(), "the device has no timer");
    int[] part = new int[4 << 20];
    try (LongWork work = new LongWork(clu);
        CLCommandQueue other = clu.createCommandQueue();
        CLBuffer<int[]> buffer = clu.createMem(CLType.INT, part.length)) {
      for (CLCommandQueue target : List.of(queue, other)) {
        try (CLTrace trace = clu.trace()) {
          CompletableFuture<Void> kernels =
              CompletableFuture.runAsync(
                  () -> {
                    for (int i = 0; i < 20; i++) {
                      try (CLEvent end = work.start(target, Duration.ofMillis(10))) {
                        end.await();
                      }
                    }
                  });
          while (!kernels.isDone()) {
            buffer.read(part);
          }
          kernels.get();
          // It is nearly all of their time or nearly none, and half allows for a busy machine.
          Duration half = rows(trace, Kind.KERNEL).get(0).time().dividedBy(2);
          assertThat(trace.getOverlapTime().compareTo(half) > 0)
              .as("%s", trace)
              .isEqualTo(target == other);
        }
      }
    }
  }

  @Test
  void aPipelineOfTwoQueuesIsAccountedFor() {
    int[] part = new int[4 << 20];
    double best = 0;
    // A busy machine may stop this thread between two calls, which is time that CLU can't see.
    for (int attempt = 0; attempt < 5 && best < 0.95; attempt++) {
      CLTrace trace = clu.trace();
      try (trace;
          LongWork work = new LongWork(clu);
          CLCommandQueue copies = clu.createCommandQueue();
          CLBuffer<int[]> buffer = clu.createMem(CLType.INT, part.length)) {
        for (int round = 0; round < 4; round++) {
          work.start(queue, Duration.ofMillis(100)).close();
          copies.writeAsync(buffer, part).close();
          buffer.read(part);
          queue.finish();
        }
      }
      best =
          Math.max(
              best, (double) trace.getAccountedTime().toNanos() / trace.getWallTime().toNanos());
    }
    assertThat(best).isBetween(0.95, 1.0);
  }
}
