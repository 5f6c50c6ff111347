package dev.clu.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/**
 * A future whose asynchronous stages run on CLU's threads. With few cores, the JDK's own executor
 * starts threads that would keep the JVM from exiting.
 */
class DaemonFuture<T> extends CompletableFuture<T> {
  private final Executor executor;

  DaemonFuture(Executor executor) {
    this.executor = executor;
  }

  @Override
  public final Executor defaultExecutor() {
    return executor;
  }

  @Override
  public final <U> CompletableFuture<U> newIncompleteFuture() {
    return new DaemonFuture<>(executor);
  }
}
