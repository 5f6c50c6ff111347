package dev.clu.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A user's terminal, in a folder outside the checkout. */
record Shell(Path folder, Path jdk) {
  static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

  /** What {@code examples/VectorAdd.java} prints. */
  static final String VECTOR_SUM = "[11.0, 22.0, 33.0, 44.0]";

  Shell(Path folder) {
    this(folder, Project.JDK);
  }

  /** Uses the JDK 25 that {@code ./dev} found or installed, or else skips the test. */
  static Shell onRecentJdk(Path folder) {
    String home = System.getenv("CLU_TEST_JDK");
    return home == null ? abort("CLU_TEST_JDK names no JDK") : new Shell(folder, Path.of(home));
  }

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  /** Returns all that a command prints, once it has succeeded. The JDK's tools come first. */
  String run(Object program, Object... args) throws IOException, InterruptedException {
    return runTo(0, program, args);
  }

  String runTo(int status, Object program, Object... args)
      throws IOException, InterruptedException {
    Path tool = jdk.resolve("bin").resolve(program.toString());
    List<String> command =
        Stream.concat(Stream.of(Files.exists(tool) ? tool : program), Stream.of(args))
            .map(String::valueOf)
            .toList();
    Path log = Files.createTempFile(folder, "output", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().put("JAVA_HOME", jdk.toString());
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      process.getOutputStream().close();
      boolean hasEnded = process.waitFor(15, TimeUnit.MINUTES);
      String output = new String(Files.readAllBytes(log), UTF_8).strip();
      assertThat(hasEnded).as("%s hung after printing %s", command, output).isTrue();
      assertThat(process.exitValue()).as("%s printed %s", command, output).isEqualTo(status);
      return output;
    } finally {
      process.destroyForcibly();
    }
  }

  /** Compiles and runs a source file, with the library's jar alone. */
  String runSource(Path source, Object... args) throws IOException, InterruptedException {
    return run(
        "java",
        Stream.concat(Stream.of(NATIVE_ACCESS, "-cp", Project.JAR, source), Stream.of(args))
            .toArray());
  }
}
