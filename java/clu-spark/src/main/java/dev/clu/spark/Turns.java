package dev.clu.spark;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;

/** Lets only so many tasks on to a device at once. */
final class Turns {
  /** How often a task that waits looks whether it has been killed, which need not interrupt it. */
  private static final int POLL_MILLIS = 50;

  private final Semaphore free = new Semaphore(Settings.tasksPerDevice(), true);

  /** Waits for a turn, which {@link #leave} ends. */
  void enter(TaskContext task) {
    try {
      while (!task.isInterrupted()) {
        if (free.tryAcquire(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new TaskKilledException("killed while it waited for its device");
  }

  void leave() {
    free.release();
  }
}
