package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Closing, forgetting and shutting down. */
class LifetimesTest extends OnDevice {
  @Test
  void useAfterCloseThrowsAndClosingTwiceDoesNothing() {
    CLKernel kernel = saxpy();
    CLBuffer<float[]> buffer = clu.createMem(new float[1]);
    for (int i = 0; i < 2; i++) {
      kernel.close();
      buffer.close();
    }
    // The slots of the closed objects are reused, and their old ids must find nothing.
    CLBuffer<float[]> newer = clu.createMem(new float[] {3});
    assertThatThrownBy(buffer::read)
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the buffer has been closed");
    assertThatThrownBy(() -> queue.launch(kernel, ONE, 1f, newer, newer))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the kernel has been closed");
    assertThat(kernel.isReleased()).isTrue();
    assertThat(newer.read()).containsExactly(3);
  }

  @Test
  void aClosedArgumentIsNamedAndQueuedWorkStillRuns() {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> x = clu.createMem(new float[] {1});
    CLBuffer<float[]> y = clu.createMem(new float[1]);
    for (int i = 0; i < 500; i++) {
      queue.launch(saxpy, ONE, 1f, x, y);
    }
    x.close();
    assertThatThrownBy(() -> queue.launch(saxpy, ONE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageEndingWith("argument 1 'x' has been closed");
    saxpy.close();
    assertThat(y.read()).containsExactly(500);
  }

  @Test
  void aClosedBufferKeepsItsContentsForTheWorkThatIsQueued() {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> sum = clu.createMem(new float[1]);
    for (int i = 1; i <= 200; i++) {
      try (CLBuffer<float[]> term = clu.createMem(new float[] {i})) {
        queue.launch(saxpy, ONE, 1f, term, sum);
      }
    }
    assertThat(sum.read()).containsExactly(200 * 201 / 2);
  }

  @Test
  void aKernelKeepsItsArgumentsFromTheCollector() throws InterruptedException {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> y = clu.createMem(new float[1]);
    CLU.setKernelArgs(saxpy, 2f, clu.createMem(new float[] {4}), y);
    // A launch that is refused must not let go of the arguments that stay set.
    CLBuffer<float[]> closed = clu.createMem(new float[1]);
    closed.close();
    assertThatThrownBy(() -> queue.launch(saxpy, ONE, 2f, closed, y))
        .isInstanceOf(IllegalStateException.class);
    WeakReference<Object> sentinel = new WeakReference<>(clu.createMem(new float[1]));
    collectUntil(() -> sentinel.get() == null);
    Thread.sleep(100);
    queue.launch(saxpy, ONE);
    assertThat(y.read()).containsExactly(8);
  }

  @Test
  void theContextAndTheDefaultQueueAreBorrowed() {
    clu.getContext().close();
    queue.close();
    assertThat(Saxpy.run(clu)).containsExactly(12, 24);
  }

  @Test
  void shutdownWaitsRefusesNewWorkAndLeavesBuffersReadable() {
    CLU own = CLU.open();
    CLCommandQueue ownQueue = own.getCommandQueue();
    CLKernel saxpy = own.createKernelFromString(SAXPY, "saxpy.cl", "saxpy");
    CLBuffer<float[]> y = own.createMem(new float[] {1});
    ownQueue.launch(saxpy, ONE, 2f, y, y);
    own.shutdown();
    own.shutdown();
    assertThat(y.read()).containsExactly(3);
    assertThatThrownBy(() -> own.createMem(new int[1]))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the CLU has been shut down");
    assertThatThrownBy(() -> ownQueue.launch(saxpy, ONE)).isInstanceOf(IllegalStateException.class);
    assertThatThrownBy(() -> own.createKernelFromString(SAXPY, "a", "saxpy"))
        .isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aCloseThatRacesACallLetsItFinish() {
    CLKernel saxpy = saxpy();
    for (int round = 0; round < 100; round++) {
      CLBuffer<float[]> buffer = clu.createMem(CLType.FLOAT, 50_000);
      buffer.fill(new float[] {1});
      Threads.run(
          3,
          thread -> {
            try {
              for (int i = 0; i < 5; i++) {
                queue.launch(saxpy, ONE, 1f, buffer, buffer);
                // Each launch, from any thread, doubles the first element and leaves the rest.
                float[] values = buffer.read();
                assertThat(values[0]).isGreaterThanOrEqualTo(2 << i);
                assertThat(Integer.bitCount((int) values[0])).isOne();
                assertThat(values[values.length - 1]).isOne();
                if (thread == 0) {
                  buffer.close();
                }
              }
            } catch (IllegalStateException e) {
              assertThat(e).hasMessageEndingWith("has been closed");
            }
          });
    }
  }

  /** Counts live objects, which takes a process with no other tests' garbage in it. */
  static final class Counter {
    public static void main(String[] args) throws Exception {
      for (int seed = 0; seed < 6; seed++) {
        List<AutoCloseable> objects = create();
        Collections.shuffle(objects, new Random(seed));
        for (AutoCloseable object : objects) {
          assertThat(live()).isPositive();
          object.close();
        }
        assertThat(live()).isZero();
      }
      create();
      collectUntil(() -> live() == 0);
      System.out.println("all released");
    }

    static List<AutoCloseable> create() {
      CLU clu = CLU.open();
      CLProgram program = clu.createProgram(CLSource.of("saxpy.cl", SAXPY)).build();
      CLKernel kernel = program.createKernel("saxpy");
      CLBuffer<float[]> buffer = clu.createMem(new float[8]);
      clu.getCommandQueue().launch(kernel, CLRange.of(8), 1f, buffer, buffer);
      return new ArrayList<>(List.of(clu, program, kernel, buffer));
    }

    static long live() {
      return CLQuery.liveObjects().values().stream().mapToLong(Long::longValue).sum();
    }
  }

  @Test
  void everythingIsReleasedInAnyOrderOrByTheCollector(@TempDir Path folder) throws Exception {
    assertThat(new ChildJvm(folder, Counter.class).run().succeeded()).isEqualTo("all released");
  }
}
