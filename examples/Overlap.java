package examples;

import dev.clu.CLBuffer;
import dev.clu.CLCommandQueue;
import dev.clu.CLEvent;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/**
 * Streams an array through the device in parts. Each of two lanes is a queue with a buffer, so one
 * lane's transfers run while the other computes.
 */
public final class Overlap {
  private static final int PART = 1 << 20;
  private static final int PARTS = 8;

  private static final String SOURCE =
      "kernel void square(global long* x) { x[get_global_id(0)] *= x[get_global_id(0)]; }";

  private Overlap() {}

  public static void main(String[] args) {
    long[] numbers = LongStream.range(0, PART * PARTS).map(i -> i % 1000).toArray();
    try (CLU clu = CLU.open();
        CLKernel square = clu.createKernelFromString(SOURCE, "square.cl", "square");
        CLCommandQueue even = clu.createCommandQueue();
        CLCommandQueue odd = clu.createCommandQueue();
        CLBuffer<long[]> evenBuffer = clu.createMem(CLType.LONG, PART);
        CLBuffer<long[]> oddBuffer = clu.createMem(CLType.LONG, PART)) {
      CompletableFuture<?>[] results = new CompletableFuture<?>[PARTS];
      for (int part = 0; part < PARTS; part++) {
        CLCommandQueue queue = part % 2 == 0 ? even : odd;
        CLBuffer<long[]> buffer = part % 2 == 0 ? evenBuffer : oddBuffer;
        // None of these waits. Closing an event doesn't cancel its command or its future.
        queue.writeAsync(buffer, 0, numbers, part * PART, PART).close();
        queue.launch(square, CLRange.of(PART), buffer);
        try (CLEvent read = queue.readAsync(buffer, 0, numbers, part * PART, PART)) {
          results[part] = read.toFuture();
        }
      }
      CompletableFuture.allOf(results).join();
    }
    System.out.println(LongStream.of(numbers).sum());
  }
}
