package dev.clu.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clu.CLU;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code bench startup}: runs {@link FirstLaunch} twice on new caches, in each cache mode. */
@Command(name = "startup", description = "Times a first and a second start in each cache mode.")
final class StartupCommand implements Callable<Integer> {
  /** Whether the driver's own cache is on, and the value of {@code clu.cache}. */
  private record Setup(boolean driverCache, String mode) {}

  @Option(
      names = "--rounds",
      description = "The median is of this many (default: ${DEFAULT-VALUE}).")
  int rounds = 5;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (CLU clu = CLU.open()) {
      System.out.println(
          clu.getDevice().getName()
              + ", driver "
              + clu.getDevice().getDriverVersion()
              + "; milliseconds\n");
    }
    // The setups take turns, so that a slow moment doesn't fall on one of them.
    Map<Setup, List<long[]>> times = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (boolean driverCache : new boolean[] {true, false}) {
        for (String mode : List.of("off", "auto", "on")) {
          Setup setup = new Setup(driverCache, mode);
          times.computeIfAbsent(setup, key -> new ArrayList<>()).add(twoStarts(setup));
        }
      }
    }
    System.out.println(
        "| Driver's cache | `clu.cache` | First start: build | to result | Second start: build | to"
            + " result |");
    System.out.println("|---|---|--:|--:|--:|--:|");
    times.forEach(
        (setup, samples) -> {
          System.out.print("| " + (setup.driverCache ? "on" : "off") + " | " + setup.mode + " |");
          for (int column = 0; column < samples.get(0).length; column++) {
            System.out.printf(Locale.ROOT, " %.1f |", median(samples, column) / 1e6);
          }
          System.out.println();
        });
    return 0;
  }

  private static long median(List<long[]> samples, int column) {
    return samples.stream()
        .mapToLong(sample -> sample[column])
        .sorted()
        .toArray()[samples.size() / 2];
  }

  private static long[] twoStarts(Setup setup) throws IOException, InterruptedException {
    Path caches = Files.createTempDirectory("clu-bench");
    try {
      return LongStream.concat(start(setup, caches), start(setup, caches)).toArray();
    } finally {
      try (var files = Files.walk(caches)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private static LongStream start(Setup setup, Path caches)
      throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
            java,
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            FirstLaunch.class.getName());
    builder
        .environment()
        .putAll(
            Map.of(
                "CLU_CACHE",
                setup.mode,
                "CLU_CACHE_DIR",
                caches.resolve("clu").toString(),
                "POCL_KERNEL_CACHE",
                setup.driverCache ? "1" : "0",
                "POCL_CACHE_DIR",
                caches.resolve("pocl").toString(),
                "CUDA_CACHE_DISABLE",
                setup.driverCache ? "0" : "1",
                "CUDA_CACHE_PATH",
                caches.resolve("nvidia").toString()));
    Process child = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(child.getInputStream().readAllBytes(), UTF_8).strip();
    if (child.waitFor() != 0) {
      throw new IOException("a start failed: " + output);
    }
    return Arrays.stream(output.split(" ")).mapToLong(Long::parseLong);
  }
}
