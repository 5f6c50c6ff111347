package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Builds the earlier release from git's history, and gives this one the programs that were compiled
 * against that and the files that it stored.
 */
@Tag("release")
class UpgradeTest {
  private static final String RELEASE = "278715e";

  /** Stores a binary if the file isn't there, and then runs the kernel in that file. */
  private static final String BINARIES =
      """
      import dev.clu.*;
      import java.nio.ByteBuffer;
      import java.nio.file.*;

      public class Binaries {
        public static void main(String[] args) throws Exception {
          Path file = Path.of("scale.bin");
          try (CLU clu = CLU.open()) {
            if (!Files.exists(file)) {
              String source = "kernel void scale(float a, global float* x) { *x *= a; }";
              ByteBuffer binary =
                  clu.createProgram(CLSource.of("scale.cl", source)).build().getBinary(clu.getDevice());
              byte[] bytes = new byte[binary.remaining()];
              binary.get(bytes);
              Files.write(file, bytes);
            }
            ByteBuffer stored = ByteBuffer.wrap(Files.readAllBytes(file));
            CLKernel scale = clu.createProgramFromBinary(clu.getDevice(), stored).createKernel("scale");
            CLBuffer<float[]> x = clu.createMem(new float[] {3});
            // Only the stored signature tells CLU to pass this integer as a float.
            clu.getCommandQueue().launch(scale, CLRange.of(1), 2, x);
            System.out.println(x.read()[0]);
          }
        }
      }
      """;

  @TempDir static Path folder;
  private static Shell shell;
  private static Path old;
  private static Path oldJar;

  @BeforeAll
  static void buildTheRelease() throws Exception {
    shell = new Shell(folder);
    old = folder.resolve("release");
    oldJar = old.resolve("build/dist/lib/clu-0.1.0.jar");
    shell.run("git", "clone", "--quiet", Project.ROOT, old);
    shell.run("git", "-C", old, "checkout", "--quiet", RELEASE);
    shell.run(System.getProperty("gradle.command"), "--no-daemon", "--quiet", "-p", old, "dist");
  }

  private static void compile(Path source) throws Exception {
    shell.run("javac", "-cp", oldJar, "-d", "classes", source);
  }

  private static String runOn(Path jar, String mainClass) throws Exception {
    return shell.run(
        "java", Shell.NATIVE_ACCESS, "-cp", jar + File.pathSeparator + "classes", mainClass);
  }

  @ParameterizedTest
  @ValueSource(strings = {"VectorAdd", "Reduction", "Overlap", "Structs"})
  void itsExamplesPrintTheSameWithNoNewCompile(String name) throws Exception {
    compile(old.resolve("examples/" + name + ".java"));
    assertThat(runOn(Project.JAR, "examples." + name))
        .isNotEmpty()
        .isEqualTo(runOn(oldJar, "examples." + name));
  }

  @Test
  void itsBinaryRunsWithItsSignature() throws Exception {
    compile(shell.write("Binaries.java", BINARIES));
    assertThat(runOn(oldJar, "Binaries")).isEqualTo("6.0");
    assertThat(runOn(Project.JAR, "Binaries")).isEqualTo("6.0");
  }

  @Test
  void itsProfileSparesANewMeasurement() throws Exception {
    Path profile = folder.resolve("profile.xml");
    String ranking =
        shell.run(old.resolve("build/dist/bin/clu"), "select", "--profile", profile, "--json");
    String stored = Files.readString(profile);
    String again =
        shell.run(Project.DIST.resolve("bin/clu"), "select", "--profile", profile, "--json");
    String times = "\"micro\\w+\": *([\\d.]+)";
    assertThat(Manual.matches(times, again)).isNotEmpty().isEqualTo(Manual.matches(times, ranking));
    assertThat(profile).hasContent(stored);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ball", "curtain", "drape", "flag", "hang", "ribbon", "tablecloth"})
  void itsScenesMoveTheClothAsTheyDid(String name) throws Exception {
    Path scene =
        old.resolve("java/cloth/src/main/resources/dev/clu/cloth/scenes/" + name + ".toml");
    double[] before = coordinatesAfter(old.resolve("build/dist"), scene);
    assertThat(coordinatesAfter(Project.DIST, scene))
        .isNotEmpty()
        .containsExactly(before, within(0.001));
  }

  /** Returns where the vertices are after 20 frames, before rounding can send folds other ways. */
  private static double[] coordinatesAfter(Path dist, Path scene) throws Exception {
    Path out = Files.createTempDirectory(folder, "frames");
    shell.run(
        dist.resolve("bin/cloth"),
        scene,
        "--size=24",
        "--frames=20",
        "--export",
        out.resolve("f.obj"));
    try (Stream<Path> files = Files.list(out)) {
      Path last = files.max(Path::compareTo).orElseThrow();
      List<String> vertices = Manual.matches("(?m)^v (.*)", Files.readString(last));
      return vertices.stream()
          .flatMap(line -> Stream.of(line.split(" ")))
          .mapToDouble(Double::parseDouble)
          .toArray();
    }
  }
}
