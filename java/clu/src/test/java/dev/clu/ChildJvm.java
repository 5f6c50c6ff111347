package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * Runs a main class in a JVM of its own, for whatever could crash, hang or needs a fresh process.
 */
final class ChildJvm {
  /** How a child ended, with its standard output and error together. */
  record Result(int status, String output) {
    /** Returns the output, after checking that the child neither failed nor crashed. */
    String succeeded() {
      return exitedWith(0);
    }

    String exitedWith(int expected) {
      assertThat(output).doesNotContain("A fatal error has been detected", "WARNING in native");
      assertThat(status).as(output).isEqualTo(expected);
      // Children leave their objects open, which matters only to the tests that ask for checking.
      return (OnDevice.IS_CHECKED ? output.replaceAll(LEAK_REPORT, "") : output).strip();
    }
  }

  /** Whether {@code ./dev stress} is running. */
  static final boolean IS_LONG = System.getenv("CLU_TEST_LONG") != null;

  private static final String LEAK_REPORT =
      "(.*Leak report\\R)?.* never closed, .*(\\R\tat .*)+\\R";

  private final List<String> wrapper = new ArrayList<>();
  private final Path folder;
  private final Class<?> main;
  private final List<String> options = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();

  /** The child runs in {@code folder}, and keeps its cache there. */
  ChildJvm(Path folder, Class<?> main) {
    this.folder = folder;
    this.main = main;
    env("CLU_CACHE_DIR", folder.resolve("cache"));
  }

  ChildJvm option(String... more) {
    options.addAll(List.of(more));
    return this;
  }

  /** Starts the JVM as the last arguments of this command. */
  ChildJvm under(List<String> command) {
    wrapper.addAll(command);
    return this;
  }

  /** Has the child print the library's debug log, as bare messages. */
  ChildJvm logging() throws IOException {
    String settings =
        """
        handlers=java.util.logging.ConsoleHandler
        java.util.logging.ConsoleHandler.level=ALL
        java.util.logging.SimpleFormatter.format=%5$s%n
        dev.clu.level=ALL
        """;
    Path file = Files.writeString(Files.createTempFile(folder, "logging", null), settings);
    return option("-Djava.util.logging.config.file=" + file);
  }

  /** A null value removes the variable. */
  ChildJvm env(String name, Object value) {
    environment.put(name, value == null ? null : value.toString());
    return this;
  }

  /** Loads a library before all others, and beside any that the driver needs loaded so. */
  ChildJvm preloading(Path library) {
    return env("LD_PRELOAD", library + " " + System.getenv().getOrDefault("LD_PRELOAD", ""));
  }

  /** Gives the child the fake driver's platforms alone; see {@code rust/fake-driver}. */
  ChildJvm onlyFake(String platforms) throws IOException {
    Path vendors = Files.createTempDirectory(folder, "vendors");
    Files.writeString(vendors.resolve("0-fake.icd"), System.getProperty("fake.driver") + "\n");
    return env("OCL_ICD_VENDORS", vendors + "/")
        .env("OCL_ICD_FILENAMES", null)
        .env("OPENCL_LAYERS", null)
        .env("OCL_ICD_PLATFORM_SORT", "none")
        .env("CLU_DEVICE", null)
        .env("CLU_CHECK", null)
        .env("FAKE_PLATFORMS", platforms);
  }

  /** Gives the child the fake driver's platforms beside the real ones. */
  ChildJvm withFake(String platforms) throws IOException {
    onlyFake(platforms);
    Path real = Path.of(System.getenv().getOrDefault("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"));
    try (var files = Files.newDirectoryStream(real, "*.icd")) {
      for (Path file : files) {
        Files.write(
            Path.of(environment.get("OCL_ICD_VENDORS")).resolve(file.getFileName()),
            Files.readAllBytes(file));
      }
    }
    return this;
  }

  /**
   * Makes PoCL act as the child's GPU, with the personality {@code generic} or {@code nvidia}; see
   * {@code rust/fake-driver}.
   */
  ChildJvm onFakeGpu(String personality) {
    return env("OPENCL_LAYERS", System.getProperty("fake.driver"))
        .env("FAKE_GPU", personality)
        .env("CLU_CHECK", null)
        .env("CLU_DEVICE", null);
  }

  /** Starts the child with its output going to {@code log}. */
  Process start(Path log, String... args) throws IOException {
    List<String> command = new ArrayList<>(wrapper);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), "-XX:-CreateCoredumpOnCrash"));
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(options);
    command.add(main.getName());
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    environment.forEach((name, value) -> builder.environment().compute(name, (key, old) -> value));
    return builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  Result run(String... args) throws IOException, InterruptedException {
    Path log = Files.createTempFile(folder, "child", ".log");
    return await(start(log, args), log);
  }

  static Result await(Process child, Path log) throws IOException, InterruptedException {
    try {
      boolean ended = child.waitFor(IS_LONG ? 3600 : 240, TimeUnit.SECONDS);
      String output = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
      assertThat(ended).as("the child hung after printing: " + output).isTrue();
      return new Result(child.exitValue(), output);
    } finally {
      child.destroyForcibly();
    }
  }

  /** Returns how often to repeat a test of chance: {@code CLU_TEST_STARTS}, or else a few times. */
  static int starts() {
    return Integer.parseInt(System.getenv().getOrDefault("CLU_TEST_STARTS", "3"));
  }
}
