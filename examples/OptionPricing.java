package examples;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLMath;
import dev.clu.stream.CLStream;
import java.util.Locale;

/**
 * Prices a European call by Monte Carlo. One kernel draws the random numbers, prices each path and
 * sums the payoffs, so nothing is stored.
 */
public final class OptionPricing {
  private static final int PATHS = 4_000_000;

  record Call(float spot, float strike, float rate, float volatility, float years) {
    /** Returns today's value of the payoff, if the market moves by so many standard deviations. */
    float value(float shock) {
      float drift = (rate - volatility * volatility / 2) * years;
      float last = spot * CLMath.exp(drift + volatility * CLMath.sqrt(years) * shock);
      return CLMath.exp(-rate * years) * Math.max(last - strike, 0);
    }
  }

  private OptionPricing() {}

  public static void main(String[] args) {
    Call call = new Call(100, 100, 0.05f, 0.2f, 1);
    try (CLU clu = CLU.open()) {
      CLStream<Float> shocks = CLStream.normal(clu, PATHS, 42);
      float price = shocks.map(call::value).sum() / PATHS;

      double total = 0;
      for (float shock : shocks.toArray(CLType.FLOAT)) {
        total += call.value(shock);
      }
      System.out.printf(Locale.ROOT, "device %.3f%nJava   %.3f%n", price, total / PATHS);
    }
  }
}
