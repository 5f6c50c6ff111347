package dev.clu.bench;

import dev.clu.CLU;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench peers}: runs the JMH benchmarks, and prints their medians side by side. */
@Command(
    name = "peers",
    description = "Times arguments, launches and transfers beside LWJGL and JOCL.")
final class PeersCommand implements Callable<Integer> {
  private static final Pattern NAME = Pattern.compile(".*\\.(\\w+)(Clu|Lwjgl|Jocl)");

  private record Row(String work, long bytes) {}

  @Option(
      names = "--only",
      paramLabel = "REGEX",
      description = "Runs the benchmarks whose names contain this.")
  String only = "";

  @Option(names = "--bytes", split = ",", description = "The sizes of the transfers.")
  String @Nullable [] bytes;

  @Option(
      names = "--millis",
      description = "The length of each of 3 + 7 iterations (default: ${DEFAULT-VALUE}).")
  int millis = 200;

  @Option(
      names = "--forks",
      description = "JVMs for each benchmark; 0 runs all in this one (default: ${DEFAULT-VALUE}).")
  int forks = 1;

  @Override
  public Integer call() throws RunnerException {
    try (CLU clu = CLU.open()) {
      System.out.println(
          clu.getDevice().getName() + ", driver " + clu.getDevice().getDriverVersion() + "\n");
    }
    Map<Row, Map<String, Double>> table =
        new TreeMap<>(Comparator.comparing(Row::work).thenComparing(Row::bytes));
    for (RunResult result : new Runner(options().build()).run()) {
      Matcher name = NAME.matcher(result.getParams().getBenchmark());
      String size = result.getParams().getParam("bytes");
      if (name.matches()) {
        Row row = new Row(name.group(1), size == null ? 0 : Long.parseLong(size));
        double median = result.getPrimaryResult().getStatistics().getPercentile(50);
        table.computeIfAbsent(row, key -> new HashMap<>()).put(name.group(2), median);
      }
    }
    System.out.println(
        "| Work | Bytes | CLU | LWJGL | JOCL | CLU's speed, times LWJGL's |\n"
            + "|---|--:|--:|--:|--:|--:|");
    table.forEach(PeersCommand::print);
    return 0;
  }

  private ChainedOptionsBuilder options() {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include("dev\\.clu\\.bench\\..*(" + only + ")")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .warmupIterations(3)
            .warmupTime(TimeValue.milliseconds(millis))
            .measurementIterations(7)
            .measurementTime(TimeValue.milliseconds(millis))
            .forks(forks)
            .jvmArgsAppend("-Dorg.lwjgl.util.NoChecks=true", "-Xms1g", "-XX:+AlwaysPreTouch")
            .shouldFailOnError(true)
            .verbosity(VerboseMode.SILENT);
    return bytes == null ? options : options.param("bytes", bytes);
  }

  private static void print(Row row, Map<String, Double> nanos) {
    StringBuilder line =
        new StringBuilder("| " + row.work + " | " + (row.bytes > 0 ? row.bytes : ""));
    for (String binding : List.of("Clu", "Lwjgl", "Jocl")) {
      line.append(" | ").append(nanos.containsKey(binding) ? show(row, nanos.get(binding)) : "");
    }
    double ratio = nanos.getOrDefault("Lwjgl", Double.NaN) / nanos.getOrDefault("Clu", Double.NaN);
    System.out.printf(Locale.ROOT, "%s | %.2f |%n", line, ratio);
  }

  private static String show(Row row, double nanos) {
    if (row.bytes >= 1 << 20) {
      return String.format(Locale.ROOT, "%.1f GB/s", row.bytes / nanos);
    }
    return nanos < 1000
        ? String.format(Locale.ROOT, "%.0f ns", nanos)
        : String.format(Locale.ROOT, "%.2f us", nanos / 1000);
  }
}
