package dev.clu.cloth;

import static java.util.stream.Collectors.joining;

import dev.clu.CLDevice;
import dev.clu.CLU;
import dev.clu.cloth.Benchmark.Result;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** {@code cloth bench}: prints what {@link Benchmark} measures. */
@Command(
    name = "bench",
    sortOptions = false,
    sortSynopsis = false,
    description = {
      "Times the scene drape, beside a kernel that has a work-item for each particle.",
      "Without --size, it times several sizes."
    })
final class BenchCommand implements Callable<Integer> {
  private static final List<Integer> CPU_SIZES = List.of(128, 512, 1024);
  private static final List<Integer> GPU_SIZES = List.of(128, 512, 1024, 2048, 4096);

  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON: an object with --size, else an array.")
  private boolean json;

  @Mixin private final SharedOptions options = new SharedOptions();

  @Override
  public Integer call() {
    ParseResult before = spec.parent().commandLine().getParseResult();
    if (!before.matchedArgs().isEmpty()) {
      throw new ParameterException(spec.commandLine(), "'bench' must come first, then its options");
    }
    PrintWriter out = spec.commandLine().getOut();
    try (CLU clu = options.openDevice()) {
      if (!json) {
        printTable(clu, out);
      } else if (options.size != null) {
        out.println(measureAsJson(clu, options.size));
      } else {
        out.println(
            sizes(clu).stream()
                .map(size -> measureAsJson(clu, size))
                .collect(joining(",\n  ", "[\n  ", "\n]")));
      }
    }
    return 0;
  }

  private List<Integer> sizes(CLU clu) {
    if (options.size != null) {
      return List.of(options.size);
    }
    return clu.getDevice().getType() == CLDevice.Type.CPU ? CPU_SIZES : GPU_SIZES;
  }

  private void printTable(CLU clu, PrintWriter out) {
    out.println("drape on " + clu.getDevice().getName() + ", billions of particle-steps a second");
    out.printf("%6s %10s %10s %8s%n", "n", "solver", "plain", "ratio");
    for (int size : sizes(clu)) {
      Result result = Benchmark.measure(clu, size);
      out.printf(
          Locale.ROOT,
          "%6d %10.3g %10.3g %8.1f%n",
          size,
          result.tuned() / 1e9,
          result.plain() / 1e9,
          result.speedUp());
    }
  }

  private static String measureAsJson(CLU clu, int size) {
    Result result = Benchmark.measure(clu, size);
    String device =
        clu.getDevice().getName().replaceAll("\\p{Cntrl}", " ").replaceAll("[\"\\\\]", "\\\\$0");
    return String.format(
        Locale.ROOT,
        "{\"device\": \"%s\", \"size\": %d, \"particleStepsPerSecond\": %.0f, "
            + "\"plainParticleStepsPerSecond\": %.0f}",
        device,
        result.size(),
        result.tuned(),
        result.plain());
  }
}
