package dev.clu.bench;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code bench trades}: times the job of {@code examples/TopAccounts.java}, from array to array.
 */
@Command(name = "trades", description = "Times a query on records, with its transfers.")
final class TradesCommand implements Runnable {
  @Option(
      names = "--lengths",
      split = ",",
      description = "How many trades (default: ${DEFAULT-VALUE}).")
  private List<Integer> lengths = List.of(1000, 10_000, 100_000, 1_000_000, 10_000_000);

  private record Trade(int account, int cents, int shares) {}

  private record Turnover(int account, long cents) {
    static Turnover of(Trade trade) {
      return new Turnover(trade.account, (long) trade.cents * trade.shares);
    }

    Turnover plus(Turnover other) {
      return new Turnover(account, cents + other.cents);
    }
  }

  @Override
  public void run() {
    try (CLU clu = CLU.open()) {
      System.out.println(clu.getDevice() + ", Java " + Runtime.version());
      for (int length : lengths) {
        Random random = new Random(1);
        Trade[] trades = new Trade[length];
        Arrays.setAll(
            trades,
            i -> new Trade(random.nextInt(100_000), random.nextInt(20_000), random.nextInt(1000)));
        List<Turnover> expected = inJava(trades);
        try (CLList<Trade> resident = CLList.of(clu, trades)) {
          new Race("top accounts", length)
              .add(
                  "CLU",
                  () -> {
                    try (CLList<Trade> list = CLList.of(clu, trades)) {
                      check(onDevice(list), expected);
                    }
                  })
              .add("CLU, no upload", () -> check(onDevice(resident), expected))
              .add("parallel stream", () -> check(inJava(trades), expected))
              .run();
        }
      }
    }
  }

  private static void check(List<Turnover> actual, List<Turnover> expected) {
    if (!actual.equals(expected)) {
      throw new IllegalStateException(actual + " is not " + expected);
    }
  }

  private static List<Turnover> onDevice(CLList<Trade> trades) {
    return List.of(
        trades.stream()
            .filter(trade -> trade.cents > 5000)
            .map(Turnover::of)
            .reduceBy(Turnover::account, Turnover::plus)
            .sortedBy(total -> -total.cents)
            .limit(3)
            .toArray(CLType.of(Turnover.class)));
  }

  private static List<Turnover> inJava(Trade[] trades) {
    return Arrays.stream(trades)
        .parallel()
        .filter(trade -> trade.cents > 5000)
        .map(Turnover::of)
        .collect(toMap(Turnover::account, total -> total, Turnover::plus))
        .values()
        .stream()
        .sorted(comparing(total -> -total.cents))
        .limit(3)
        .toList();
  }
}
