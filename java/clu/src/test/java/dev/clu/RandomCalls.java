package dev.clu;

import java.nio.IntBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Makes seeded random calls from several threads, and holds each to a model. Every thread has
 * buffers whose contents it knows; any thread may close them, or shut their CLU down, at any time.
 */
final class RandomCalls {
  static final int THREADS = 4;
  static final int SLOTS = 6;

  static final String SOURCE =
      "kernel void add(global int* x, int count, int a) { while (count--) x[count] += a; }";

  /** A CLU with a kernel that all threads share. */
  static final class Era {
    final CLU clu = CLU.open();
    final CLProgram program = clu.createProgram(CLSource.of("add.cl", SOURCE)).build();
    final CLKernel add = program.createKernel("add");
    volatile boolean isEnding;
  }

  /** A buffer, and what it should hold. Slices share their parent's array. */
  static final class Known {
    final Era era;
    final CLBuffer<int[]> buffer;
    final IntBuffer model;
    volatile boolean isClosing;
    volatile boolean isClosed;

    Known(Era era, CLBuffer<int[]> buffer, IntBuffer model) {
      this.era = era;
      this.buffer = buffer;
      this.model = model;
    }

    void close() {
      isClosing = true;
      buffer.close();
    }
  }

  final AtomicReference<Era> era = new AtomicReference<>(new Era());
  final AtomicReferenceArray<Known> buffers = new AtomicReferenceArray<>(THREADS * SLOTS);

  /** Takes the seed and the number of calls, and prints how they ended. */
  public static void main(String[] args) throws InterruptedException {
    Map<String, Long> before = CLQuery.liveObjects();
    Map<String, Long> outcomes = run(Long.parseLong(args[0]), Long.parseLong(args[1]));
    OnDevice.collectUntil(() -> CLQuery.liveObjects().equals(before));
    System.out.println(outcomes);
  }

  private static Map<String, Long> run(long seed, long calls) {
    RandomCalls shared = new RandomCalls();
    Map<String, Long> outcomes = new TreeMap<>();
    Threads.run(
        THREADS,
        number -> {
          Map<String, Long> own = new RandomCaller(shared, number, seed).run(calls / THREADS);
          synchronized (outcomes) {
            own.forEach((outcome, count) -> outcomes.merge(outcome, count, Long::sum));
          }
        });
    return outcomes;
  }

  /**
   * Shuts the CLU down under the other threads' feet. Its other objects are left to the collector.
   */
  void beginNewEra() {
    Era old = era.getAndSet(new Era());
    old.isEnding = true;
    old.clu.shutdown();
    old.add.close();
  }
}
