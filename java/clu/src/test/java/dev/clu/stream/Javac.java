package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/** Compiles a class against the library, and loads it. */
public final class Javac {
  /** The home of JDK 25, which {@code ./dev} finds or installs; null if there is none. */
  static final String RECENT_JDK = System.getenv("CLU_TEST_JDK");

  private Javac() {}

  /** Compiles into {@code folder}, with the running JDK unless {@code isRecent}. */
  public static void compile(
      Path folder, String name, String source, boolean isRecent, String... options)
      throws IOException, InterruptedException {
    Path file = Files.writeString(Files.createDirectories(folder).resolve(name + ".java"), source);
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of("-nowarn", "-proc:none", "-encoding", "UTF-8", "--release", "17"));
    arguments.addAll(List.of("-cp", System.getProperty("java.class.path"), file.toString()));
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    int status;
    if (isRecent) {
      arguments.addAll(
          0, List.of(Path.of(RECENT_JDK, "bin", "javac").toString(), "-J-XX:TieredStopAtLevel=1"));
      Process javac = new ProcessBuilder(arguments).redirectErrorStream(true).start();
      javac.getInputStream().transferTo(log);
      status = javac.waitFor();
    } else {
      status =
          ToolProvider.getSystemJavaCompiler()
              .run(null, log, log, arguments.toArray(String[]::new));
    }
    assertThat(status).as(log.toString(Charset.defaultCharset())).isZero();
  }

  public static URLClassLoader loaderOf(Path folder) throws IOException {
    return new URLClassLoader(new URL[] {folder.toUri().toURL()}, Javac.class.getClassLoader());
  }
}
