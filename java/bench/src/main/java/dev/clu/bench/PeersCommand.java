package dev.clu.bench;

import static java.util.stream.Collectors.toMap;

import dev.clu.CLDevice;
import dev.clu.CLU;
import java.util.Collection;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.ListStatistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * {@code bench peers}: runs the JMH benchmarks, and prints their medians side by side. They take
 * short turns in one JVM, since a shared machine's speed drifts by more than the bindings differ.
 */
@Command(
    name = "peers",
    description = "Times arguments, launches and transfers beside LWJGL and JOCL.")
final class PeersCommand implements Callable<Integer> {
  private static final Pattern NAME = Pattern.compile(".*\\.(\\w+)(Clu|Lwjgl|Jocl)");

  /** Long enough for the JIT compiler to finish with a call that takes tens of microseconds. */
  private static final TimeValue COMPILATION = TimeValue.milliseconds(700);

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
      description = "The length of an iteration (default: ${DEFAULT-VALUE}).")
  int millis = 30;

  @Option(
      names = "--rounds",
      description = "How often all take their turn (default: ${DEFAULT-VALUE}).")
  int rounds = 9;

  @Override
  public Integer call() throws RunnerException {
    System.setProperty("org.lwjgl.util.NoChecks", "true");
    CLDevice device = CLU.shared().getDevice();
    System.out.println(device.getName() + ", driver " + device.getDriverVersion() + "\n");
    Map<Row, Map<String, ListStatistics>> table =
        new TreeMap<>(Comparator.comparing(Row::work).thenComparing(Row::bytes));
    ChainedOptionsBuilder all =
        options("dev\\.clu\\.bench\\..*(" + only + ")").warmupTime(COMPILATION);
    Collection<RunResult> warmUp =
        new Runner((bytes == null ? all : all.param("bytes", bytes)).build()).run();
    for (int round = 0; round < rounds; round++) {
      for (RunResult warmed : warmUp) {
        Matcher name = NAME.matcher(warmed.getParams().getBenchmark());
        String size = warmed.getParams().getParam("bytes");
        if (name.matches()) {
          table
              .computeIfAbsent(
                  new Row(name.group(1), size == null ? 0 : Long.parseLong(size)),
                  key -> new HashMap<>())
              .computeIfAbsent(name.group(2), key -> new ListStatistics())
              .addValue(measureNanos(name.group(), size));
        }
      }
    }
    System.out.println(
        "| Work | Bytes | CLU | LWJGL | JOCL | CLU's speed over the better peer's |\n"
            + "|---|--:|--:|--:|--:|--:|");
    table.forEach(
        (row, times) ->
            print(
                row,
                times.entrySet().stream()
                    .collect(
                        toMap(Map.Entry::getKey, entry -> entry.getValue().getPercentile(50)))));
    return 0;
  }

  /**
   * Returns one benchmark's median time. Each gets a JMH run of its own, so that all are measured
   * alike: the first benchmark of a run shares the cores with JMH's start-up.
   */
  private double measureNanos(String benchmark, @Nullable String size) throws RunnerException {
    ChainedOptionsBuilder one = options(Pattern.quote(benchmark) + "$");
    RunResult result =
        new Runner((size == null ? one : one.param("bytes", size)).build()).runSingle();
    return result.getPrimaryResult().getStatistics().getPercentile(50);
  }

  private ChainedOptionsBuilder options(String pattern) {
    return new OptionsBuilder()
        .include(pattern)
        .mode(Mode.AverageTime)
        .timeUnit(TimeUnit.NANOSECONDS)
        .warmupIterations(1)
        .warmupTime(TimeValue.milliseconds(millis))
        .measurementIterations(3)
        .measurementTime(TimeValue.milliseconds(millis))
        .forks(0)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  private static void print(Row row, Map<String, Double> nanos) {
    StringBuilder line =
        new StringBuilder("| " + row.work + " | " + (row.bytes > 0 ? row.bytes : ""));
    for (String binding : List.of("Clu", "Lwjgl", "Jocl")) {
      line.append(" | ").append(nanos.containsKey(binding) ? show(row, nanos.get(binding)) : "");
    }
    double best =
        Stream.of("Lwjgl", "Jocl")
            .filter(nanos::containsKey)
            .mapToDouble(nanos::get)
            .min()
            .orElse(Double.NaN);
    double ratio = best / nanos.getOrDefault("Clu", Double.NaN);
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
