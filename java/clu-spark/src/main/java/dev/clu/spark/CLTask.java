package dev.clu.spark;

import static java.util.Objects.requireNonNull;

import dev.clu.CLCommandQueue;
import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskCompletionListener;

/**
 * A Spark task's turn on its device, for your own kernels and streams.
 *
 * <pre>{@code
 * arrays.map(array -> {
 *   CLTask task = CLTask.current();
 *   try (CLKernel scale = task.getCLU().createKernel("scale.cl", "scale");
 *        CLBuffer<float[]> x = task.getCLU().createMem(array)) {
 *     task.getQueue().launch(scale, CLRange.of(array.length), x);
 *     return x.read();
 *   }
 * });
 * }</pre>
 *
 * <p>When the task ends, fails or is killed, its queue is finished and closed, what it {@linkplain
 * #own owns} is closed, and another task gets the turn. Not thread-safe.
 */
public final class CLTask {
  /** By their attempts' numbers. */
  private static final Map<Long, CLTask> RUNNING = new ConcurrentHashMap<>();

  private final SharedDevice device;
  private final CLCommandQueue queue;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private boolean hasEnded;

  private CLTask(SharedDevice device) {
    this.device = device;
    queue = own(device.clu.createCommandQueue());
  }

  /**
   * Returns the present task's. The first call in a task waits while {@code
   * spark.clu.tasksPerDevice} others have a turn on its device.
   *
   * @throws IllegalStateException if this is no task's thread, or the executor has no device
   */
  public static CLTask current() {
    TaskContext context = context();
    CLTask known = RUNNING.get(context.taskAttemptId());
    if (known != null) {
      return known;
    }
    SharedDevice device = SharedDevice.assignedTo(context);
    // The tasks of a barrier stage wait for each other, so none may wait for a turn.
    if (!(context instanceof BarrierTaskContext)) {
      device.taskTurns.enter(context);
      // Spark calls the listeners last first, and each of them even if another throws.
      context.addTaskCompletionListener((TaskCompletionListener) same -> device.taskTurns.leave());
    }
    CLTask task = new CLTask(device);
    RUNNING.put(context.taskAttemptId(), task);
    context.addTaskCompletionListener((TaskCompletionListener) same -> task.end(context));
    return task;
  }

  /** Does some work in a turn that lasts no longer than it. */
  static <R> R briefly(Function<CLU, R> work) {
    TaskContext context = context();
    SharedDevice device = SharedDevice.assignedTo(context);
    device.batchTurns.enter(context);
    try {
      return work.apply(device.clu);
    } finally {
      device.batchTurns.leave();
    }
  }

  private static TaskContext context() {
    TaskContext context = TaskContext.get();
    if (context == null) {
      throw new IllegalStateException(
          "this thread runs no Spark task; on the driver, use CLU.open()");
    }
    return context;
  }

  /** Returns the executor's CLU for the task's device. Other tasks share it, so don't close it. */
  public CLU getCLU() {
    return device.clu;
  }

  /** Returns the task's own queue. */
  public CLCommandQueue getQueue() {
    return queue;
  }

  /**
   * Returns {@code resource}, which it closes when the task ends in any way.
   *
   * @throws IllegalStateException if the task has ended
   */
  public <T extends AutoCloseable> T own(T resource) {
    if (hasEnded) {
      throw new IllegalStateException("the task has ended");
    }
    owned.push(requireNonNull(resource, "resource"));
    return resource;
  }

  private void end(TaskContext context) {
    hasEnded = true;
    RUNNING.remove(context.taskAttemptId());
    // The next task must find the memory free, so the work that uses it has to end first.
    owned.push(queue::finish);
    RuntimeException failure = null;
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        if (failure == null) {
          failure = new IllegalStateException("the task's work on its device failed: " + e, e);
        } else {
          failure.addSuppressed(e);
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }
}
