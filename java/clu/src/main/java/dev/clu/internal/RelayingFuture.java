package dev.clu.internal;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A future that keeps its actions off the thread that completes it. Each action is attached to a
 * relay: a second future that gets the same result on the default executor.
 */
abstract class RelayingFuture extends DaemonFuture<Void> {
  RelayingFuture(Executor executor) {
    super(executor);
  }

  /**
   * Returns false if a caller completed it, in which case that thread runs the actions as usual.
   */
  abstract boolean isCompletedByLibrary();

  /** Runs {@code listener}, which must not block, on the completing thread with any failure. */
  @SuppressWarnings("FutureReturnValueIgnored") // The stage has no result.
  final void onCompletion(Consumer<@Nullable Throwable> listener) {
    super.handle(
        (nothing, failure) -> {
          listener.accept(failure);
          return null;
        });
  }

  /** Completes {@code future} with {@code failure}, or normally if that is null. */
  static void settle(CompletableFuture<Void> future, @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(null);
    } else {
      future.completeExceptionally(failure);
    }
  }

  private CompletableFuture<Void> relay() {
    CompletableFuture<Void> relay = newIncompleteFuture();
    boolean wasDone = isDone();
    onCompletion(
        failure -> {
          Executor executor =
              !wasDone && isCompletedByLibrary() ? defaultExecutor() : Runnable::run;
          executor.execute(() -> settle(relay, failure));
        });
    return relay;
  }

  @Override
  public <U> CompletableFuture<U> thenApply(Function<? super Void, ? extends U> action) {
    return relay().thenApply(action);
  }

  @Override
  public CompletableFuture<Void> thenAccept(Consumer<? super Void> action) {
    return relay().thenAccept(action);
  }

  @Override
  public CompletableFuture<Void> thenRun(Runnable action) {
    return relay().thenRun(action);
  }

  @Override
  public <U> CompletableFuture<U> thenCompose(
      Function<? super Void, ? extends CompletionStage<U>> action) {
    return relay().thenCompose(action);
  }

  @Override
  public <U> CompletableFuture<U> handle(BiFunction<? super Void, Throwable, ? extends U> action) {
    return relay().handle(action);
  }

  @Override
  public CompletableFuture<Void> whenComplete(BiConsumer<? super Void, ? super Throwable> action) {
    return relay().whenComplete(action);
  }

  @Override
  public CompletableFuture<Void> exceptionally(Function<Throwable, ? extends Void> action) {
    return relay().exceptionally(action);
  }

  @Override
  public CompletableFuture<Void> exceptionallyCompose(
      Function<Throwable, ? extends CompletionStage<Void>> action) {
    return relay().exceptionallyCompose(action);
  }

  @Override
  public <U, V> CompletableFuture<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super Void, ? super U, ? extends V> action) {
    return relay().thenCombine(other, action);
  }

  @Override
  public <U> CompletableFuture<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super Void, ? super U> action) {
    return relay().thenAcceptBoth(other, action);
  }

  @Override
  public CompletableFuture<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
    return relay().runAfterBoth(other, action);
  }

  @Override
  public <U> CompletableFuture<U> applyToEither(
      CompletionStage<? extends Void> other, Function<? super Void, U> action) {
    return relay().applyToEither(other, action);
  }

  @Override
  public CompletableFuture<Void> acceptEither(
      CompletionStage<? extends Void> other, Consumer<? super Void> action) {
    return relay().acceptEither(other, action);
  }

  @Override
  public CompletableFuture<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
    return relay().runAfterEither(other, action);
  }
}
