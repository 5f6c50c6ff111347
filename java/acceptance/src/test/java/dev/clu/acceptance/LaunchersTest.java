package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The ways to start the jar and the commands, each from outside the checkout. */
class LaunchersTest {
  private static final String DENY = "--illegal-native-access=deny";

  @TempDir Path folder;

  /** Compiles an example as a module, and returns the module path. */
  private static String compileModule(Shell shell, String example) throws Exception {
    Path declaration =
        shell.write(
            "module-info.java", "module app { requires dev.clu; opens examples to dev.clu; }");
    assertThat(
            shell.run(
                "javac",
                "-Xlint:all",
                "-p",
                Project.JAR,
                "-d",
                "app",
                declaration,
                Project.example(example)))
        .isEmpty();
    return Project.JAR + File.pathSeparator + "app";
  }

  @Test
  void aModuleNeedsNothingButTheJarAndJavaBase() throws Exception {
    Shell shell = new Shell(folder);
    String path = compileModule(shell, "Structs");
    assertThat(
            shell.run(
                "java",
                "--enable-native-access=dev.clu",
                "--limit-modules",
                "app",
                "-p",
                path,
                "-m",
                "app/examples.Structs"))
        .startsWith("1 is at [1.0, 7.5, 0.0]");
  }

  @Test
  void jshellRunsTheFirstExample() throws Exception {
    Shell shell = new Shell(folder);
    String example = Manual.code(Manual.page("README.md"), "java").get(0);
    Path script =
        shell.write(
            "first.jsh", "import dev.clu.*;\nimport dev.clu.stream.*;\n" + example + "/exit\n");
    String output =
        shell.run("jshell", "--class-path", Project.JAR, "-R" + Shell.NATIVE_ACCESS, script);
    assertThat(example)
        .contains("// " + output.lines().reduce((first, last) -> last).orElseThrow());
  }

  @Test
  void theDocumentedFlagsGrantNativeAccess() throws Exception {
    Shell shell = Shell.onRecentJdk(folder);
    assertThat(
            shell.run(
                "java",
                DENY,
                Shell.NATIVE_ACCESS,
                "-cp",
                Project.JAR,
                Project.example("VectorAdd")))
        .isEqualTo(Shell.VECTOR_SUM);
    String path = compileModule(shell, "VectorAdd");
    assertThat(
            shell.run(
                "java",
                DENY,
                "--enable-native-access=dev.clu",
                "-p",
                path,
                "-m",
                "app/examples.VectorAdd"))
        .isEqualTo(Shell.VECTOR_SUM);
  }

  @Test
  void deniedNativeAccessNamesTheFlag() throws Exception {
    assertThat(
            Shell.onRecentJdk(folder)
                .runTo(1, "java", DENY, "-cp", Project.JAR, Project.example("VectorAdd")))
        .contains("CLUnavailableException", Shell.NATIVE_ACCESS);
  }

  @Test
  void theCommandsGrantNativeAccessThemselves() throws Exception {
    Shell shell = Shell.onRecentJdk(folder);
    assertThat(shell.run(Project.DIST.resolve("bin/clu"), "info"))
        .contains("OpenCL")
        .doesNotContain("WARNING");
    assertThat(
            shell.run(Project.DIST.resolve("bin/cloth"), "--headless", "--size", 8, "--frames", 1))
        .doesNotContain("WARNING");
  }

  @Test
  void theDistributionRunsFromAnyFolderAndThroughALink() throws Exception {
    Shell shell = new Shell(folder);
    Path moved = folder.resolve("my tools");
    shell.run("cp", "-R", Project.DIST, moved);
    Path link = Files.createSymbolicLink(folder.resolve("clu"), moved.resolve("bin/clu"));
    shell.write("k.cl", "kernel void twice(global int* x) { *x *= 2; }");
    assertThat(shell.run(link, "check", "k.cl")).contains("twice(global int* x)");
    assertThat(shell.run(link, "--version")).isEqualTo("CLU " + Project.VERSION);
    shell.run(
        moved.resolve("bin/cloth"),
        "--headless",
        "--size",
        8,
        "--frames",
        1,
        "--screenshot",
        "s.png");
    assertThat(ImageIO.read(folder.resolve("s.png").toFile()).getWidth()).isGreaterThan(100);
  }
}
