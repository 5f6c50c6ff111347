package examples;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLList;
import java.util.Arrays;
import java.util.Random;

/** Filters, groups and ranks ten million trades, to find the accounts with the most turnover. */
public final class TopAccounts {
  record Trade(int account, int cents, int shares) {}

  record Turnover(int account, long cents) {
    Turnover plus(Turnover other) {
      return new Turnover(account, cents + other.cents);
    }
  }

  private TopAccounts() {}

  public static void main(String[] args) {
    Random random = new Random(1);
    Trade[] trades = new Trade[10_000_000];
    Arrays.setAll(
        trades,
        i -> new Trade(random.nextInt(100_000), random.nextInt(20_000), random.nextInt(1000)));
    try (CLU clu = CLU.open();
        CLList<Trade> list = CLList.of(clu, trades)) {
      Turnover[] top =
          list.stream()
              .filter(trade -> trade.cents > 5000)
              .map(trade -> new Turnover(trade.account, (long) trade.cents * trade.shares))
              .reduceBy(Turnover::account, Turnover::plus)
              .sortedBy(total -> -total.cents)
              .limit(3)
              .toArray(CLType.of(Turnover.class));
      Arrays.stream(top).forEach(System.out::println);
    }
  }
}
