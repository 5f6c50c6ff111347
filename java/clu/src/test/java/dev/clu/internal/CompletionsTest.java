package dev.clu.internal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Futures of pretended events, in a process that pretends to have a limit on threads. */
@Timeout(120)
class CompletionsTest {
  private static final int MANY = 50_000;

  private final AtomicInteger threadLimit = new AtomicInteger(Integer.MAX_VALUE);
  private final AtomicInteger threads = new AtomicInteger();
  private final AtomicInteger polls = new AtomicInteger();
  private final AtomicInteger openEvents = new AtomicInteger();
  private final AtomicBoolean isGateOpen = new AtomicBoolean();
  private final CompletableFuture<Void> release = new CompletableFuture<>();
  private final Completions completions = new Completions(this::startThread);

  @AfterEach
  void everyEventIsClosedAndEveryThreadEnds() throws InterruptedException {
    isGateOpen.set(true);
    release.complete(null);
    waitUntil(() -> openEvents.get() == 0 && threads.get() == 0);
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MAX_VALUE, 20, 1, 0})
  void futuresCompleteWhileActionsBlockWhateverTheLimitOnThreads(int limit) throws Exception {
    threadLimit.set(limit);
    CompletableFuture<?>[] actions = many(MANY, future -> future.thenRun(release::join));
    CompletableFuture<?>[] futures = many(MANY, future -> future);
    isGateOpen.set(true);
    CompletableFuture.allOf(futures).get(60, SECONDS);
    CompletableFuture.allOf(watch(() -> true)).get(20, SECONDS);
    assertThat(threads.get())
        .isLessThanOrEqualTo(1 + Completions.MAX_COMPLETERS + Completions.MAX_ACTION_THREADS);

    threadLimit.set(Integer.MAX_VALUE);
    release.complete(null);
    CompletableFuture.allOf(actions).get(60, SECONDS);
  }

  @Test
  void callersCompleteTheirFuturesWhenEveryCompleterIsBlocked() throws Exception {
    many(1000, future -> CompletableFuture.allOf(future).thenRun(release::join));
    isGateOpen.set(true);
    waitUntil(() -> threads.get() >= Completions.MAX_COMPLETERS && openEvents.get() == 0);
    watch(() -> true).join();
    watch(() -> true).get();
    watch(() -> true).get(20, SECONDS);
    waitUntil(watch(() -> true)::isDone);
  }

  @Test
  void noKindOfActionRunsOnTheThreadThatCompletes() throws Exception {
    threadLimit.set(1);
    AtomicInteger runs = new AtomicInteger();
    List<Method> kinds =
        Arrays.stream(CompletionStage.class.getMethods())
            .filter(method -> method.getParameterCount() > 0 && !method.getName().endsWith("Async"))
            .toList();
    for (Method kind : kinds) {
      CompletableFuture<Void> future =
          kind.getName().startsWith("exceptionally") ? failing() : watch(isGateOpen::get);
      CompletableFuture<?> other =
          kind.getName().endsWith("Either") ? release : CompletableFuture.completedFuture(0);
      kind.invoke(
          future,
          Arrays.stream(kind.getParameterTypes())
              .map(type -> type == CompletionStage.class ? other : counting(type, runs))
              .toArray());
    }
    CompletableFuture<Void> last = CompletableFuture.allOf(watch(isGateOpen::get));
    isGateOpen.set(true);
    last.get(20, SECONDS);
    waitUntil(() -> openEvents.get() == 0);
    assertThat(runs).hasValue(0);
    threadLimit.set(Integer.MAX_VALUE);
    waitUntil(() -> runs.get() == kinds.size());
  }

  @Test
  void aFutureBehavesAsTheJdksDoes() throws Exception {
    CompletableFuture<Void> future = failing();
    CompletableFuture<Throwable> seen = future.handle((nothing, failure) -> failure);
    assertThatThrownBy(() -> future.get(1, MILLISECONDS)).isInstanceOf(TimeoutException.class);
    Thread.currentThread().interrupt();
    assertThatThrownBy(future::get).isInstanceOf(InterruptedException.class);

    isGateOpen.set(true);
    Thread.currentThread().interrupt();
    assertThatThrownBy(future::join).hasCauseInstanceOf(ArithmeticException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(seen.get()).isInstanceOf(ArithmeticException.class);
    assertThat(future.handle((nothing, failure) -> Thread.currentThread()))
        .isCompletedWithValue(Thread.currentThread());
  }

  @Test
  void cancellingClosesTheEventAndEndsThePolling() throws Exception {
    CompletableFuture<Void> future = watch(isGateOpen::get);
    CompletableFuture<Throwable> seen = future.handle((nothing, failure) -> failure);
    future.cancel(false);
    assertThat(openEvents).hasValue(0);
    assertThat(seen.getNow(null)).isInstanceOf(CancellationException.class);
    waitUntil(() -> threads.get() == 0);
  }

  @Test
  void pendingFuturesDoNotSlowANewOne() throws Exception {
    many(MANY, future -> future);
    int before = polls.get();
    for (int i = 0; i < 100; i++) {
      watch(() -> true).join();
    }
    assertThat((polls.get() - before) / 100).as("polls for each new future").isLessThan(MANY / 4);
  }

  @Test
  void aFutureAmongManyPendingOnesGetsItsTurn() throws Exception {
    AtomicBoolean hasEnded = new AtomicBoolean();
    many(MANY / 2, future -> future);
    CompletableFuture<Void> middle = watch(hasEnded::get);
    many(MANY / 2, future -> future);
    hasEnded.set(true);
    middle.get(20, SECONDS);
    assertThat(openEvents).hasValue(MANY);
  }

  @Test
  void anActionHasItsCallersClassLoaderAndNoThreadKeepsThat() throws Exception {
    ClassLoader own = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(new URLClassLoader("plug-in", new URL[0], own));
    var loader = new WeakReference<>(Thread.currentThread().getContextClassLoader());
    AtomicBoolean hasEnded = new AtomicBoolean();
    CompletableFuture<String> name =
        watch(hasEnded::get)
            .thenApply(nothing -> Thread.currentThread().getContextClassLoader().getName());
    Thread.currentThread().setContextClassLoader(own);
    many(1, future -> future);
    hasEnded.set(true);
    assertThat(name.get(20, SECONDS)).isEqualTo("plug-in");
    name = null;
    waitUntil(
        () -> {
          System.gc();
          return loader.refersTo(null);
        });
  }

  private synchronized boolean startThread(Runnable task) {
    if (threads.get() >= threadLimit.get()) {
      return false;
    }
    threads.incrementAndGet();
    return DaemonThreads.tryStart(
        "clu-future",
        () -> {
          task.run();
          threads.decrementAndGet();
        });
  }

  private CompletableFuture<Void> watch(BooleanSupplier hasEnded) {
    return watch(hasEnded, () -> {});
  }

  private CompletableFuture<Void> watch(BooleanSupplier hasEnded, Runnable await) {
    AtomicInteger isOpen = new AtomicInteger(1);
    openEvents.incrementAndGet();
    return completions.watch(
        () -> polls.incrementAndGet() > 0 && hasEnded.getAsBoolean(),
        await,
        () -> openEvents.addAndGet(-isOpen.getAndSet(0)));
  }

  private CompletableFuture<Void> failing() {
    return watch(
        isGateOpen::get,
        () -> {
          throw new ArithmeticException();
        });
  }

  /** Makes futures that wait for the gate, and returns what {@code use} makes of each. */
  private CompletableFuture<?>[] many(int count, UnaryOperator<CompletableFuture<Void>> use) {
    return Stream.generate(() -> use.apply(watch(isGateOpen::get)))
        .limit(count)
        .toArray(CompletableFuture<?>[]::new);
  }

  /** Returns an action of any functional type, which counts its runs. */
  private static Object counting(Class<?> type, AtomicInteger runs) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          runs.incrementAndGet();
          return null;
        });
  }

  private static void waitUntil(BooleanSupplier condition) throws InterruptedException {
    for (int tries = 0; tries < 2000 && !condition.getAsBoolean(); tries++) {
      Thread.sleep(10);
    }
    assertThat(condition.getAsBoolean()).as("the condition after waiting").isTrue();
  }
}
