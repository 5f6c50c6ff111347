package dev.clu.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Four tasks at once on one executor, whose device takes two. The static fields are the executor's.
 */
@Timeout(300)
class TasksTest {
  private static final String SOURCE =
      "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";
  private static final AtomicInteger ON_DEVICE = new AtomicInteger();
  private static final Queue<CLBuffer<?>> BUFFERS = new ConcurrentLinkedQueue<>();

  private static JavaSparkContext spark;

  @BeforeAll
  static void startCluster() {
    spark =
        JavaSparkContext.fromSparkContext(
            Cluster.start(1, 4, Map.of("spark.task.maxFailures", "1")).sparkContext());
  }

  @AfterAll
  static void stopCluster() {
    spark.stop();
  }

  private static JavaRDD<Integer> tasks(int count) {
    return spark.parallelize(IntStream.range(0, count).boxed().toList(), count);
  }

  @Test
  void tasksShareAContextAndRunKernelsOnQueuesOfTheirOwn() {
    record Seen(int result, int clu, int queue) implements java.io.Serializable {}
    List<Seen> seen =
        tasks(6)
            .map(
                i -> {
                  CLTask task = CLTask.current();
                  CLKernel twice =
                      task.own(task.getCLU().createKernelFromString(SOURCE, "twice.cl", "twice"));
                  CLBuffer<int[]> x = task.own(task.getCLU().createMem(new int[] {i}));
                  task.getQueue().launch(twice, CLRange.of(1), x);
                  return new Seen(
                      x.read()[0],
                      System.identityHashCode(task.getCLU()),
                      System.identityHashCode(CLTask.current().getQueue()));
                })
            .collect();
    assertThat(seen).map(Seen::result).containsExactly(0, 2, 4, 6, 8, 10);
    assertThat(seen).map(Seen::clu).containsOnly(seen.get(0).clu());
    assertThat(seen).map(Seen::queue).doesNotHaveDuplicates();
  }

  /** Returns the most tasks that had a turn at once. */
  private static int mostAtOnce() {
    return tasks(8)
        .map(
            i -> {
              CLTask.current().own(ON_DEVICE::decrementAndGet);
              ON_DEVICE.incrementAndGet();
              Thread.sleep(250);
              return ON_DEVICE.get();
            })
        .reduce(Math::max);
  }

  @Test
  void onlySoManyTasksAreOnADeviceAtOnce() {
    assertThat(mostAtOnce()).isEqualTo(2);
  }

  @Test
  void tasksThatKeepEveryTurnDoNotHoldUpAnotherTasksStream(@TempDir Path folder) throws Exception {
    String marks = folder.toString();
    Future<?> holders =
        tasks(2)
            .foreachAsync(
                i -> {
                  CLTask.current();
                  Files.createFile(Path.of(marks, i.toString()));
                  while (!Files.exists(Path.of(marks, "done"))) {
                    Thread.sleep(10);
                  }
                });
    while (folder.toFile().list().length < 2) {
      Thread.sleep(10);
    }
    assertThat(CLSpark.reduce(tasks(3), Integer.class, s -> s, 0, Integer::sum)).isEqualTo(3);
    Files.createFile(folder.resolve("done"));
    holders.get();
  }

  @Test
  void tasksWithATurnCanRunStreams() {
    JavaRDD<Integer> holding = tasks(8).map(i -> CLTask.current().getQueue() == null ? 0 : i);
    assertThat(CLSpark.reduce(holding, Integer.class, s -> s, 0, Integer::sum)).isEqualTo(28);
  }

  private static void holdABuffer() {
    BUFFERS.add(CLTask.current().own(CLTask.current().getCLU().createMem(CLType.INT, 1)));
  }

  private static boolean isClosed(CLBuffer<?> buffer) {
    try {
      buffer.read();
      return false;
    } catch (IllegalStateException closed) {
      return true;
    }
  }

  @Test
  void aTaskThatFailsOrIsKilledFreesWhatItHeld(@TempDir Path folder) throws Exception {
    assertThatThrownBy(
            () ->
                tasks(1)
                    .foreach(
                        i -> {
                          holdABuffer();
                          throw new ArithmeticException("on purpose");
                        }))
        .hasMessageContaining("on purpose");
    String marks = folder.toString();
    // Two of these have a turn when they are killed, and two wait for one.
    Future<?> job =
        tasks(4)
            .foreachAsync(
                i -> {
                  holdABuffer();
                  Files.createFile(Path.of(marks, i.toString()));
                  while (!TaskContext.get().isInterrupted()) {
                    Thread.sleep(10);
                  }
                });
    while (folder.toFile().list().length < 2) {
      Thread.sleep(10);
    }
    job.cancel(true);
    assertThat(mostAtOnce()).isEqualTo(2);
    assertThat(
            tasks(1).flatMap(i -> BUFFERS.stream().map(TasksTest::isClosed).iterator()).collect())
        .hasSizeGreaterThanOrEqualTo(3)
        .containsOnly(true);
  }

  @Test
  void theDriverHasNoTask() {
    assertThatIllegalStateException()
        .isThrownBy(CLTask::current)
        .withMessageContaining("no Spark task");
  }
}
