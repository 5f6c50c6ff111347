package dev.clu.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.Step.Kind;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Work for a device, written as Java's lambdas.
 *
 * <pre>{@code
 * try (CLU clu = CLU.open(); CLList<Float> list = CLList.of(clu, floats)) {
 *   float sum = list.stream().map(v -> v * k).filter(v -> v < 2).sum();
 * }
 * }</pre>
 *
 * <p>A stream is lazy and immutable. Its last call runs it, and it may be run again. Maps and
 * filters become one kernel with the call that follows them. That is built once; new captured
 * values cause no build. Elements are worked on in no particular order, and boxes exist only in the
 * source.
 *
 * <p>Any last call throws {@link CLLambdaException} if a lambda can't run on a device, before any
 * work. Where a lambda would throw in Java, as when it divides by zero, the last call throws the
 * same exception, which names the lambda's line. If several elements would, any one is reported.
 *
 * @param <T> a box or a record
 */
public final class CLStream<T> {
  private final Pipeline pipeline;

  CLStream(Pipeline pipeline) {
    this.pipeline = pipeline;
  }

  /** Returns the integers from 0 up to, but not including, {@code length}. */
  public static CLStream<Integer> range(CLU clu, int length) {
    return new CLStream<>(Pipeline.from(clu, Kind.RANGE, length, length));
  }

  /** Returns the longs from 0 up to, but not including, {@code length}. */
  public static CLStream<Long> range(CLU clu, long length) {
    return new CLStream<>(Pipeline.from(clu, Kind.RANGE, length, length));
  }

  /**
   * Returns random floats from 0 up to, but not including, 1. Each depends only on the seed and its
   * index, and is the same on every device.
   */
  public static CLStream<Float> uniform(CLU clu, long length, long seed) {
    return new CLStream<>(Pipeline.from(clu, Kind.UNIFORM, seed, length));
  }

  /**
   * Returns random floats of the standard normal distribution. Each depends only on the seed and
   * its index, though its last bits may differ between devices. They are independent of the {@link
   * #uniform} floats of the same seed.
   */
  public static CLStream<Float> normal(CLU clu, long length, long seed) {
    return new CLStream<>(Pipeline.from(clu, Kind.NORMAL, seed, length));
  }

  /** Returns a stream of what {@code function} makes of each element. */
  public <R> CLStream<R> map(CLFunction<? super T, ? extends R> function) {
    return new CLStream<>(pipeline.then(Kind.MAP, requireNonNull(function, "function")));
  }

  /**
   * Returns a stream of what {@code function} makes of each element and the one at the same place
   * in {@code other}.
   *
   * @throws IllegalArgumentException if the streams differ in their CLU. The last call throws it if
   *     they differ in length.
   */
  public <U, R> CLStream<R> zip(
      CLStream<U> other, CLBiFunction<? super T, ? super U, ? extends R> function) {
    return new CLStream<>(pipeline.zip(other.pipeline, requireNonNull(function, "function")));
  }

  /** Returns a stream of the elements that pass {@code test}. */
  public CLStream<T> filter(CLPredicate<? super T> test) {
    return new CLStream<>(pipeline.then(Kind.FILTER, requireNonNull(test, "test")));
  }

  /**
   * Returns a stream of the first {@code count} elements, or of all if there are fewer. After a
   * filter, lambdas may also be called for some later ones.
   */
  public CLStream<T> limit(long count) {
    requireCount(count);
    return new CLStream<>(pipeline.then((run, chain) -> Stages.limit(run, chain, count)));
  }

  /** Returns a stream of the elements after the first {@code count}. */
  public CLStream<T> skip(long count) {
    requireCount(count);
    return new CLStream<>(pipeline.then((run, chain) -> Stages.dense(run, chain).skip(count)));
  }

  /**
   * Returns a stream of running totals. Each is {@code identity} and the elements up to its own,
   * combined in their order.
   *
   * @param operator must be associative, and need not commute
   */
  public CLStream<T> scan(T identity, CLBinaryOperator<T> operator) {
    return scan(Scan.Mode.INCLUSIVE, identity, operator);
  }

  /**
   * Returns a stream of running totals that leave out their own element, so that the first is
   * {@code identity}. The total of all the elements is worked out too, and may throw, although it
   * is not in the stream.
   *
   * @param operator must be associative, and need not commute
   */
  public CLStream<T> exclusiveScan(T identity, CLBinaryOperator<T> operator) {
    return scan(Scan.Mode.EXCLUSIVE, identity, operator);
  }

  /**
   * Returns a stream of the numbers in the order of {@link Float#compare} and its kin. The last
   * call throws {@link IllegalArgumentException} for records, or for more than 2<sup>32</sup> − 2.
   */
  public CLStream<T> sorted() {
    return new CLStream<>(
        pipeline.thenStage((run, chain, target) -> Sort.run(run, chain, null, target)));
  }

  /**
   * Returns a stream of the elements in the order of their keys, which are numbers, by the rules of
   * {@link #sorted}. Elements with equal keys keep their order.
   */
  public <K extends Comparable<? super K>> CLStream<T> sortedBy(CLFunction<? super T, K> key) {
    requireNonNull(key, "key");
    return new CLStream<>(
        pipeline.thenStage((run, chain, target) -> Sort.run(run, chain, key, target)));
  }

  /**
   * Returns a stream of the first of each set of {@linkplain Object#equals equal} elements, in
   * their order. It takes as many elements as {@link #sorted} does.
   */
  public CLStream<T> distinct() {
    return new CLStream<>(pipeline.then(Distinct::run));
  }

  /**
   * Returns a stream of one element for each key, in the order of {@link #sortedBy}: the elements
   * that have that key, combined in their order.
   *
   * @param operator must be associative, and need not commute
   */
  public <K extends Comparable<? super K>> CLStream<T> reduceBy(
      CLFunction<? super T, K> key, CLBinaryOperator<T> operator) {
    return sortedBy(key).scanWith(Scan.Mode.SEGMENTED, new Step(Kind.KEY, key), operator);
  }

  /**
   * Returns how many elements {@code binOf} puts in each of the bins from 0 up to, but not
   * including, {@code bins}.
   *
   * @throws IllegalArgumentException unless there are from 1 to 2<sup>27</sup> bins
   * @throws IndexOutOfBoundsException if an element's bin is not among them
   */
  public long[] histogram(int bins, CLFunction<? super T, Integer> binOf) {
    if (bins < 1 || bins > Histogram.MAX_BINS) {
      throw new IllegalArgumentException(
          "a histogram has from 1 to " + Histogram.MAX_BINS + " bins, not " + bins);
    }
    Pipeline whole = pipeline.then(Kind.KEY, requireNonNull(binOf, "binOf"));
    return run(whole, (run, chain) -> Histogram.run(run, chain, bins));
  }

  /**
   * Returns the sum in the elements' own type, or 0 if there are none. Integers wrap. Floats are
   * grouped otherwise than in a loop, but in the same way on every run on one device.
   *
   * @throws IllegalArgumentException if the elements are not numbers
   */
  public T sum() {
    return cast(run(pipeline, Reducer::sum));
  }

  /**
   * Returns the mean, unless there are no elements. Integers are summed as longs, and floats as
   * doubles if the device has them.
   *
   * @throws IllegalArgumentException if the elements are not numbers
   */
  public OptionalDouble average() {
    return run(pipeline, Reducer::average);
  }

  /**
   * Returns {@code identity} and all elements, combined in their order.
   *
   * @param operator must be associative, and need not commute
   */
  public T reduce(T identity, CLBinaryOperator<T> operator) {
    Pipeline whole =
        withOperator(operator).then(Kind.IDENTITY, requireNonNull(identity, "identity"));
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
    return run(pipeline, Reducer::count);
  }

  /**
   * Returns the least element in the order of {@link Float#compare} and its kin, where NaN is the
   * greatest.
   *
   * @throws IllegalArgumentException if the elements are records
   */
  public Optional<T> min() {
    return element(pipeline, Reduction.MIN);
  }

  /**
   * Returns the greatest element, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the elements are records
   */
  public Optional<T> max() {
    return element(pipeline, Reduction.MAX);
  }

  /**
   * Returns the first element with the least key, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the keys are records
   */
  public <K extends Comparable<? super K>> Optional<T> minBy(CLFunction<? super T, K> key) {
    return element(pipeline.then(Kind.KEY, requireNonNull(key, "key")), Reduction.MIN_BY);
  }

  /**
   * Returns the first element with the greatest key, in the order of {@link #min}.
   *
   * @throws IllegalArgumentException if the keys are records
   */
  public <K extends Comparable<? super K>> Optional<T> maxBy(CLFunction<? super T, K> key) {
    return element(pipeline.then(Kind.KEY, requireNonNull(key, "key")), Reduction.MAX_BY);
  }

  /** Returns the first element. It stops soon after that, but not at once. */
  public Optional<T> findFirst() {
    return element(pipeline, Reduction.FIRST);
  }

  /** Returns whether any element passes {@code test}. It stops soon after one has. */
  public boolean anyMatch(CLPredicate<? super T> test) {
    return run(filter(test).pipeline, Reducer::hasAny);
  }

  /** Returns whether every element passes {@code test}. It stops soon after one hasn't. */
  public boolean allMatch(CLPredicate<? super T> test) {
    requireNonNull(test, "test");
    return !run(pipeline.then(Kind.REJECT, test), Reducer::hasAny);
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
    try (Target.Fresh target = new Target.Fresh()) {
      Stored stored = Run.perform(pipeline.clu(), run -> pipeline.store(run, target));
      return new CLList<>(target.take(stored), false);
    }
  }

  /**
   * Returns the elements in a new array.
   *
   * @throws IllegalArgumentException if they are not of {@code type}
   * @throws IllegalStateException if there are more than an array can hold
   */
  public <A> A toArray(CLType<A> type) {
    Target target = new Target.Scratch(requireNonNull(type, "type"));
    return Run.perform(
        pipeline.clu(),
        run -> {
          Stored stored = pipeline.store(run, target);
          return type.getArrayClass().cast(run.read(stored.buffer(), stored.length()));
        });
  }

  /**
   * Writes the elements to {@code list}, which may be the stream's own source. A lambda that
   * captures the list sees its old elements, at the cost of a copy; one that reads the same memory
   * through a slice or another list is not protected. If a lambda throws, or a filter keeps another
   * number of elements than the list has, some may have been written.
   *
   * @throws IllegalArgumentException if the list has another length, element type or CLU
   */
  public void into(CLList<T> list) {
    Target.Existing target = new Target.Existing(list.bufferIn(pipeline.clu()));
    Run.perform(pipeline.clu(), run -> target.receive(run, pipeline.store(run, target)));
  }

  /** Runs {@code action} on the device for each element. It acts by setting lists' elements. */
  public void forEach(CLConsumer<? super T> action) {
    run(pipeline.then(Kind.ACTION, requireNonNull(action, "action")), Each::act);
  }

  /** Returns its passes and their OpenCL C, for people to read. It runs nothing. */
  public String explain() {
    return Run.rehearse(
        pipeline.clu(),
        run -> {
          Chain last = pipeline.open(run);
          if (!last.isList() || run.passes.isEmpty()) {
            run.passes.add(Pass.inspect(run, last).explain("the last call", last.length()));
          }
          return IntStream.range(0, run.passes.size())
              .mapToObj(pass -> "Pass " + (pass + 1) + ": " + run.passes.get(pass))
              .collect(joining("\n"));
        });
  }

  private static <R> R run(Pipeline whole, BiFunction<Run, Chain, R> lastCall) {
    return Run.perform(whole.clu(), run -> lastCall.apply(run, whole.open(run)));
  }

  private static void requireCount(long count) {
    if (count < 0) {
      throw new IllegalArgumentException("the count can't be " + count);
    }
  }

  private CLStream<T> scan(Scan.Mode mode, T identity, CLBinaryOperator<T> operator) {
    return scanWith(mode, new Step(Kind.IDENTITY, requireNonNull(identity, "identity")), operator);
  }

  private CLStream<T> scanWith(Scan.Mode mode, Step given, CLBinaryOperator<T> operator) {
    Step last = new Step(Kind.OPERATOR, requireNonNull(operator, "operator"));
    return new CLStream<>(
        pipeline.thenStage(
            (run, chain, target) -> Scan.run(run, chain, mode, target, given, last)));
  }

  private Pipeline withOperator(CLBinaryOperator<T> operator) {
    return pipeline.then(Kind.OPERATOR, requireNonNull(operator, "operator"));
  }

  private Optional<T> element(Pipeline whole, Reduction reduction) {
    return run(whole, (run, chain) -> Reducer.element(run, chain, reduction)).map(this::cast);
  }

  @SuppressWarnings("unchecked") // The translator has checked what the lambdas return.
  private T cast(Object element) {
    return (T) element;
  }
}
