package dev.clu.acceptance;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A lambda's code is found however its program was started. The examples use the source launcher.
 */
class StreamLaunchersTest {
  private static final String PROGRAM =
      """
      package app;
      import dev.clu.CLU;
      import dev.clu.stream.*;
      public class Main {
        private record Pair(int a, int b) {}
        private static int square(int x) { return x < 0 ? 0 : x * x; }
        public static void main(String[] args) {
          int k = 2 + args.length;
          try (CLU clu = CLU.open()) {
            CLStream<Integer> range = CLStream.range(clu, 4);
            System.out.println(range.map(Main::square).map(v -> new Pair(v, k).a * k).sum());
            if (args.length > 0) System.out.println(range.map(v -> new Pair(v, k)).findFirst());
          }
        }
      }
      """;

  private static final String SUM = "28";

  @TempDir Path folder;
  private Shell shell;
  private Path source;

  @BeforeEach
  void writeTheProgram() throws IOException {
    shell = new Shell(folder);
    source = shell.write("app/Main.java", PROGRAM);
  }

  private static String withJar(String folder) {
    return Project.JAR + File.pathSeparator + folder;
  }

  @Test
  void aModuleThatOpensNothing() throws Exception {
    Path declaration = shell.write("module-info.java", "module app { requires dev.clu; }");
    shell.run("javac", "-p", Project.JAR, "-d", "out", declaration, source);
    String access = "--enable-native-access=dev.clu";
    assertThat(shell.run("java", access, "-p", withJar("out"), "-m", "app/app.Main"))
        .isEqualTo(SUM);
    assertThat(shell.runTo(1, "java", access, "-p", withJar("out"), "-m", "app/app.Main", "record"))
        .as("bringing a private record to the host")
        .contains("opens app");
  }

  @Test
  void aShadedJar() throws Exception {
    shell.run("jar", "xf", Project.JAR);
    Files.delete(folder.resolve("module-info.class"));
    shell.run("javac", "-cp", ".", source);
    shell.run("jar", "cfe", "all.jar", "app.Main", "app", "dev");
    shell.run("rm", "-r", "app", "dev");
    assertThat(shell.run("java", Shell.NATIVE_ACCESS, "-jar", "all.jar")).isEqualTo(SUM);
  }

  @Test
  void aCoverageAgent() throws Exception {
    shell.run("javac", "-cp", Project.JAR, "-d", "out", source);
    String agent = "-javaagent:" + System.getProperty("coverage.agent") + "=destfile=seen.exec";
    assertThat(shell.run("java", agent, Shell.NATIVE_ACCESS, "-cp", withJar("out"), "app.Main"))
        .isEqualTo(SUM);
    assertThat(Files.readString(folder.resolve("seen.exec"), ISO_8859_1)).contains("app/Main");
  }

  @Test
  void theSourceLauncherOfARecentJdk() throws Exception {
    assertThat(Shell.onRecentJdk(folder).runSource(source, "record").lines())
        .containsExactly("42", "Optional[Pair[a=0, b=3]]");
  }

  @Test
  void jshellFollowsAMethodAndAVariableThatAreEnteredAgain() throws Exception {
    Path script =
        shell.write(
            "streams.jsh",
            """
            import dev.clu.*;
            import dev.clu.stream.*;
            CLU clu = CLU.open();
            int k = 2;
            int f(int x) { return x * x; }
            CLStream<Integer> stream = CLStream.range(clu, 4).map(v -> f(v) * k);
            System.out.println(stream.sum());
            k = 3;
            System.out.println(stream.sum());
            int f(int x) { return x; }
            System.out.println(stream.sum());
            /exit
            """);
    for (Shell each : new Shell[] {shell, Shell.onRecentJdk(folder)}) {
      assertThat(
              each.run("jshell", "--class-path", Project.JAR, "-R" + Shell.NATIVE_ACCESS, script)
                  .lines())
          .endsWith("28", "42", "18");
    }
  }
}
