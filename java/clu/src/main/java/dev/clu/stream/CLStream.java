package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.Step.Kind;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * Work for a device, written as Java's lambdas.
 *
 * <pre>{@code
 * try (CLU clu = CLU.open(); CLList<Float> list = CLList.of(clu, floats)) {
 *   float sum = list.stream().map(v -> v * k).filter(v -> v < 2).sum();
 * }
 * }</pre>
 *
 * <p>A stream is lazy and immutable. Its last call runs it, and it may be run again. The chain of
 * calls becomes one kernel, which is built once; new captured values cause no build. Elements are
 * worked on in no particular order, and boxes exist only in the source.
 *
 * <p>Any last call throws {@link CLLambdaException} if a lambda can't run on a device, before any
 * work. Where a lambda would throw in Java, as when it divides by zero, the last call throws the
 * same exception, which names the lambda's line. If several elements would, any one is reported.
 *
 * @param <T> a box or a record
 */
public final class CLStream<T> {
  private final Chain chain;

  CLStream(Chain chain) {
    this.chain = chain;
  }

  /** Returns the integers from 0 up to, but not including, {@code length}. */
  public static CLStream<Integer> range(CLU clu, int length) {
    return new CLStream<>(Chain.from(clu, Kind.RANGE, length, length));
  }

  /** Returns the longs from 0 up to, but not including, {@code length}. */
  public static CLStream<Long> range(CLU clu, long length) {
    return new CLStream<>(Chain.from(clu, Kind.RANGE, length, length));
  }

  /**
   * Returns random floats from 0 up to, but not including, 1. Each depends only on the seed and its
   * index, and is the same on every device.
   */
  public static CLStream<Float> uniform(CLU clu, long length, long seed) {
    return new CLStream<>(Chain.from(clu, Kind.UNIFORM, seed, length));
  }

  /**
   * Returns random floats of the standard normal distribution. Each depends only on the seed and
   * its index, though its last bits may differ between devices. They are independent of the {@link
   * #uniform} floats of the same seed.
   */
  public static CLStream<Float> normal(CLU clu, long length, long seed) {
    return new CLStream<>(Chain.from(clu, Kind.NORMAL, seed, length));
  }

  /** Returns a stream of what {@code function} makes of each element. */
  public <R> CLStream<R> map(CLFunction<? super T, ? extends R> function) {
    return new CLStream<>(chain.then(Kind.MAP, requireNonNull(function, "function")));
  }

  /**
   * Returns a stream of what {@code function} makes of each element and the one at the same place
   * in {@code other}.
   *
   * @throws IllegalArgumentException if the streams differ in length, or in their CLU
   */
  public <U, R> CLStream<R> zip(
      CLStream<U> other, CLBiFunction<? super T, ? super U, ? extends R> function) {
    return new CLStream<>(dense().zip(other.dense(), requireNonNull(function, "function")));
  }

  /** Returns a stream of the elements that pass {@code test}. */
  public CLStream<T> filter(CLPredicate<? super T> test) {
    return new CLStream<>(chain.then(Kind.FILTER, requireNonNull(test, "test")));
  }

  /**
   * Returns the sum in the elements' own type, or 0 if there are none. Integers wrap. Floats are
   * grouped otherwise than in a loop, but in the same way on every run on one device.
   *
   * @throws IllegalArgumentException if the elements are not numbers
   */
  public T sum() {
    return cast(Reducer.sum(chain));
  }

  /**
   * Returns the mean, unless there are no elements. Integers are summed as longs, and floats as
   * doubles if the device has them.
   *
   * @throws IllegalArgumentException if the elements are not numbers
   */
  public OptionalDouble average() {
    return Reducer.average(chain);
  }

  /**
   * Returns {@code identity} and all elements, combined in their order.
   *
   * @param operator must be associative, and need not commute
   */
  public T reduce(T identity, CLBinaryOperator<T> operator) {
    Chain whole = withOperator(operator).then(Kind.IDENTITY, requireNonNull(identity, "identity"));
    return element(whole, Reduction.OPERATOR).orElse(identity);
  }

  /**
   * Returns all elements combined in their order, unless there are none.
   *
   * @param operator must be associative, and need not commute
   */
  public Optional<T> reduce(CLBinaryOperator<T> operator) {
    return element(withOperator(operator), Reduction.OPERATOR);
  }

  /** Returns how many elements there are. */
  public long count() {
    return Reducer.count(chain);
  }

  /**
   * Returns the least element in the order of {@link Float#compare} and its kin, where NaN is the
   * greatest.
   *
   * @throws IllegalArgumentException if the elements are records
   */
  public Optional<T> min() {
    return element(chain, Reduction.MIN);
  }

  /**
   * Returns the greatest element, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the elements are records
   */
  public Optional<T> max() {
    return element(chain, Reduction.MAX);
  }

  /**
   * Returns the first element with the least key, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the keys are records
   */
  public <K extends Comparable<? super K>> Optional<T> minBy(CLFunction<? super T, K> key) {
    return element(chain.then(Kind.KEY, requireNonNull(key, "key")), Reduction.MIN_BY);
  }

  /**
   * Returns the first element with the greatest key, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the keys are records
   */
  public <K extends Comparable<? super K>> Optional<T> maxBy(CLFunction<? super T, K> key) {
    return element(chain.then(Kind.KEY, requireNonNull(key, "key")), Reduction.MAX_BY);
  }

  /** Returns the first element. It stops soon after that, but not at once. */
  public Optional<T> findFirst() {
    return element(chain, Reduction.FIRST);
  }

  /** Returns whether any element passes {@code test}. It stops soon after one has. */
  public boolean anyMatch(CLPredicate<? super T> test) {
    return Reducer.hasAny(filter(test).chain);
  }

  /** Returns whether every element passes {@code test}. It stops soon after one hasn't. */
  public boolean allMatch(CLPredicate<? super T> test) {
    requireNonNull(test, "test");
    return !Reducer.hasAny(chain.then(Kind.REJECT, test));
  }

  /** Returns whether no element passes {@code test}. It stops soon after one has. */
  public boolean noneMatch(CLPredicate<? super T> test) {
    return !anyMatch(test);
  }

  /**
   * Returns the elements in a new list, which the caller closes.
   *
   * @throws IllegalArgumentException if a list can't hold them
   */
  public CLList<T> toList() {
    try (Pass pass = new Pass(dense(), Each.STORE)) {
      return new CLList<>(store(pass, pass.plan.chain.element.bufferType()), false);
    }
  }

  /**
   * Returns the elements in a new array.
   *
   * @throws IllegalArgumentException if they are not of {@code type}
   */
  public <A> A toArray(CLType<A> type) {
    try (Pass pass = new Pass(dense(), Each.STORE)) {
      CLList.requireType(pass.plan.chain.element.bufferType(), type);
      try (CLBuffer<A> buffer = store(pass, type)) {
        return buffer.read();
      }
    }
  }

  /**
   * Writes the elements to {@code list}, which may be the stream's own source. If a lambda throws,
   * some of them have been written.
   *
   * @throws IllegalArgumentException if the list has another length, element type or CLU
   */
  public void into(CLList<T> list) {
    CLBuffer<?> target = list.bufferIn(chain.clu());
    try (Pass pass = new Pass(dense(), Each.STORE)) {
      CLList.requireType(pass.plan.chain.element.bufferType(), target.getType());
      if (list.size() != chain.length()) {
        throw new IllegalArgumentException(
            "the stream has " + chain.length() + " elements and the list " + list.size());
      }
      Each.run(pass, chain.length(), target);
    }
  }

  /** Runs {@code action} on the device for each element. It acts by setting lists' elements. */
  public void forEach(CLConsumer<? super T> action) {
    try (Pass pass =
        new Pass(chain.then(Kind.ACTION, requireNonNull(action, "action")), Each.ACT)) {
      Each.run(pass, chain.length(), null);
    }
  }

  /** Returns its passes and their OpenCL C, for people to read. It runs nothing. */
  public String explain() {
    try (Pass pass = new Pass(chain, Reduction.COUNT)) {
      FusedChain fused = pass.plan.chain;
      return "Pass 1, over %s elements:\n  %s\n\n%s\n%s"
          .formatted(
              chain.length(),
              String.join("\n  ", fused.describeSteps()),
              fused.translation.source(),
              fused.code());
    }
  }

  private <A> CLBuffer<A> store(Pass pass, CLType<A> type) {
    CLBuffer<A> buffer = chain.clu().createMem(type, chain.length());
    try {
      Each.run(pass, chain.length(), buffer);
      return buffer;
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
  }

  /** Returns the chain, if each element's place is its index. */
  private Chain dense() {
    if (chain.has(Kind.FILTER)) {
      throw new UnsupportedOperationException("only a reduction or forEach can follow a filter");
    }
    return chain;
  }

  private Chain withOperator(CLBinaryOperator<T> operator) {
    return chain.then(Kind.OPERATOR, requireNonNull(operator, "operator"));
  }

  private Optional<T> element(Chain whole, Reduction reduction) {
    return Reducer.element(whole, reduction).map(this::cast);
  }

  @SuppressWarnings("unchecked") // The translator has checked what the lambdas return.
  private T cast(Object element) {
    return (T) element;
  }
}
