package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLCommandQueue.Option;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Time grows in line with the number of queues and of held commands. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ScalingTest extends OnDevice {
  private CLKernel count;

  @BeforeAll
  void buildKernel() {
    String source = "kernel void count(global int* x) { atomic_inc(x); }";
    count = clu.createKernelFromString(source, "count.cl", "count");
  }

  private static double secondsFor(IntConsumer job, int size) {
    long start = System.nanoTime();
    job.accept(size);
    return (System.nanoTime() - start) / 1e9;
  }

  /** Linear growth gives a factor of 10, and quadratic growth 100. The second allows for noise. */
  private static void assertLinear(String what, int size, IntConsumer job) {
    job.accept(size);
    double before = secondsFor(job, size);
    double large = secondsFor(job, 10 * size);
    // Other tests may have made the machine busy meanwhile.
    double small = Math.max(before, secondsFor(job, size));
    System.out.printf("%s: %d in %.3f s, %d in %.3f s%n", what, size, small, 10 * size, large);
    assertThat(large).isLessThan(30 * small + 1);
  }

  @Test
  void queuesThatEachHoldALaunch() {
    assertLinear(
        "queues",
        160,
        size -> {
          try (CLUserEvent gate = clu.createUserEvent();
              CLBuffer<int[]> x = clu.createMem(CLType.INT, 1)) {
            List<CLCommandQueue> all =
                Stream.generate(clu::createCommandQueue).limit(size).toList();
            all.forEach(each -> each.launchAsync(count, ONE, List.of(gate), x).close());
            gate.complete();
            assertThat(x.read()).containsExactly(size);
            all.forEach(CLCommandQueue::close);
          }
        });
  }

  /** Holds launches on {@code target}, each behind its own event, and frees the last one first. */
  private void holdAndFreeBackwards(CLCommandQueue target, int size, boolean hasBarriers) {
    try (CLBuffer<int[]> x = clu.createMem(CLType.INT, 1)) {
      List<CLUserEvent> gates = Stream.generate(clu::createUserEvent).limit(size).toList();
      for (CLUserEvent gate : gates) {
        target.launchAsync(count, ONE, List.of(gate), x).close();
        if (hasBarriers) {
          target.barrier().close();
        }
      }
      for (int i = size - 1; i >= 0; i--) {
        gates.get(i).complete();
        gates.get(i).close();
      }
      target.finish();
      assertThat(x.read()).containsExactly(size);
    }
  }

  private CLCommandQueue outOfOrderQueue() {
    assumeTrue(hasOutOfOrderQueues(), "the device has no out-of-order queues");
    return clu.createCommandQueue(clu.getDevice(), Option.OUT_OF_ORDER);
  }

  @Test
  void launchesHeldInOrder() {
    assertLinear("in order", 2000, size -> holdAndFreeBackwards(queue, size, false));
  }

  @Test
  void launchesHeldOutOfOrder() {
    CLCommandQueue free = outOfOrderQueue();
    assertLinear("out of order", 2000, size -> holdAndFreeBackwards(free, size, false));
  }

  @Test
  void launchesHeldBetweenBarriers() {
    CLCommandQueue free = outOfOrderQueue();
    assertLinear("with barriers", 2000, size -> holdAndFreeBackwards(free, size, true));
  }
}
