package dev.clu;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs a task on several threads that start together. */
public final class Threads {
  private Threads() {}

  /** Gives each thread its number, waits for all, and rethrows a failure. */
  public static void run(int count, IntConsumer task) {
    Phaser start = new Phaser(count);
    CompletableFuture<?>[] all =
        IntStream.range(0, count)
            .mapToObj(
                number ->
                    CompletableFuture.runAsync(
                        () -> {
                          start.arriveAndAwaitAdvance();
                          task.accept(number);
                        },
                        runnable -> new Thread(runnable).start()))
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(all).join();
  }
}
