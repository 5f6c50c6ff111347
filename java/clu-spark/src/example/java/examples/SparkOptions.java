package examples;

import dev.clu.spark.CLTask;
import dev.clu.stream.CLMath;
import dev.clu.stream.CLStream;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Prices European calls by Monte Carlo. Spark shares out the options, and for each, one kernel
 * draws the random numbers, prices the paths and sums the payoffs.
 */
public final class SparkOptions {
  static final int PATHS = 4_000_000;

  record Call(float spot, float strike, float rate, float volatility, float years)
      implements Serializable {
    /** Returns the payoff, if the market moves by so many standard deviations. */
    float payoff(float shock) {
      float drift = (rate - volatility * volatility / 2) * years;
      return Math.max(
          spot * CLMath.exp(drift + volatility * CLMath.sqrt(years) * shock) - strike, 0);
    }

    double priceOf(double payoffs) {
      return Math.exp(-rate * years) * payoffs / PATHS;
    }
  }

  private SparkOptions() {}

  static List<Call> book(int size) {
    return IntStream.range(0, size)
        .mapToObj(i -> new Call(100, 80 + 40f * i / size, 0.05f, 0.2f, 1))
        .toList();
  }

  static double price(Call call) {
    return call.priceOf(
        CLStream.normal(CLTask.current().getCLU(), PATHS, 42).map(call::payoff).sum());
  }

  public static void main(String[] args) {
    try (JavaSparkContext spark = new JavaSparkContext(new SparkConf().setAppName("options"))) {
      List<Call> book = book(8);
      List<Double> prices = spark.parallelize(book, 4).map(SparkOptions::price).collect();
      for (int i = 0; i < book.size(); i++) {
        System.out.printf(
            Locale.ROOT, "strike %3.0f: %5.2f%n", book.get(i).strike(), prices.get(i));
      }
    }
  }
}
