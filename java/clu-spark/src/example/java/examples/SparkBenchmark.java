package examples;

import dev.clu.spark.CLSpark;
import examples.SparkOptions.Call;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;

/** Times a job of much arithmetic and one of little, with CLU and in plain Spark. */
public final class SparkBenchmark {
  private static final int OPTIONS = 128;
  private static final int PARTITIONS = 4;
  private static final int ROWS = 40_000_000;
  private static final int ROUNDS = 5;

  private SparkBenchmark() {}

  /** It has the JDK's fastest normal numbers, and all that is constant out of its loop. */
  private static double priceInJava(Call call) {
    SplittableRandom random = new SplittableRandom(42);
    double drift = (call.rate() - call.volatility() * call.volatility() / 2) * call.years();
    double spread = call.volatility() * Math.sqrt(call.years());
    double payoffs = 0;
    for (int path = 0; path < SparkOptions.PATHS; path++) {
      payoffs +=
          Math.max(
              call.spot() * Math.exp(drift + spread * random.nextGaussian()) - call.strike(), 0);
    }
    return call.priceOf(payoffs);
  }

  /** The two take turns, after a round that warms them up. Each gives its median. */
  private static void compare(String job, DoubleSupplier withClu, DoubleSupplier plain) {
    List<DoubleSupplier> entrants = List.of(withClu, plain);
    double[][] seconds = new double[2][ROUNDS];
    double[] results = new double[2];
    for (int round = -1; round < ROUNDS; round++) {
      for (int i = 0; i < 2; i++) {
        long start = System.nanoTime();
        results[i] = entrants.get(i).getAsDouble();
        seconds[i][Math.max(round, 0)] = (System.nanoTime() - start) * 1e-9;
      }
    }
    Arrays.stream(seconds).forEach(Arrays::sort);
    double own = seconds[0][ROUNDS / 2];
    double theirs = seconds[1][ROUNDS / 2];
    System.out.printf(
        Locale.ROOT,
        "%s: CLU %.2f s, plain Spark %.2f s, %.2f times as fast; the results are %.6g and %.6g%n",
        job,
        own,
        theirs,
        theirs / own,
        results[0],
        results[1]);
  }

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("benchmark"))) {
      JavaRDD<Call> book = spark.parallelize(SparkOptions.book(OPTIONS), PARTITIONS);
      compare(
          OPTIONS + " options",
          () -> book.mapToDouble(SparkOptions::price).sum(),
          () -> book.mapToDouble(SparkBenchmark::priceInJava).sum());
      JavaRDD<Float> rows =
          spark
              .parallelize(IntStream.range(0, PARTITIONS).boxed().toList(), PARTITIONS)
              .flatMap(
                  part ->
                      IntStream.range(0, ROWS / PARTITIONS)
                          .mapToObj(i -> (float) (i & 1023))
                          .iterator());
      compare(
          "3x + 1 on " + ROWS + " rows",
          () ->
              CLSpark.map(rows, Float.class, Float.class, s -> s.map(x -> 3 * x + 1))
                  .reduce(Math::max),
          () -> rows.map(x -> 3 * x + 1).reduce(Math::max));
    }
  }
}
