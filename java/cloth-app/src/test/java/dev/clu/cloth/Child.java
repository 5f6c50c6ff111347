package dev.clu.cloth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Starts {@code cloth}, or a test's own program, in a new JVM. */
public final class Child {
  private Child() {}

  /** Returns the command line for a main class. Options that start with -D or -X go to the JVM. */
  public static List<String> command(Class<?> main, String... args) {
    Map<Boolean, List<String>> forJvm =
        Stream.of(args).collect(Collectors.partitioningBy(arg -> arg.matches("-[DX].*")));
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(forJvm.get(true));
    command.add(main.getName());
    command.addAll(forJvm.get(false));
    return command;
  }

  public static Process start(Path folder, List<String> command) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(command);
    // Java's copy of the environment, since some loaders cut their own variable apart in place.
    builder.environment().putAll(System.getenv());
    return builder.directory(folder.toFile()).redirectErrorStream(true).start();
  }

  /** Returns all that it prints, once it has ended with this status. */
  public static String output(Process process, int status)
      throws IOException, InterruptedException {
    String out = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(out).isEqualTo(status);
    return out;
  }
}
