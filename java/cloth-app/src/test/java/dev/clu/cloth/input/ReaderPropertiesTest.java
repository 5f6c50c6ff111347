package dev.clu.cloth.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.Child;
import dev.clu.cloth.Main;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Vec3;
import java.io.IOException;
import java.io.StringReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded damage to good files, and input of growing size. */
class ReaderPropertiesTest {
  private static final List<String> SCRAPS =
      List.of(
          "-",
          "0",
          "9999999999",
          "1e-44",
          "/",
          "\\\n",
          "\n",
          " ",
          "[",
          "]",
          "{",
          "\"",
          "=",
          ".",
          ",",
          "#",
          "inf",
          "é",
          "\0");

  private static byte[] damaged(String text, Random random) {
    StringBuilder out = new StringBuilder(text);
    for (int edits = random.nextInt(4); edits >= 0; edits--) {
      int at = random.nextInt(out.length() + 1);
      int from = random.nextInt(text.length() - 12);
      String piece =
          random.nextBoolean()
              ? SCRAPS.get(random.nextInt(SCRAPS.size()))
              : text.substring(from, from + random.nextInt(12));
      out.replace(at, at + random.nextInt(3), piece);
    }
    return out.toString().getBytes(UTF_8);
  }

  @Test
  void aDamagedMeshIsSoundOrRefused() throws IOException {
    Random random = new Random(1);
    String good =
        TestScenes.gridObj(3, 3, (i, j) -> new Vec3(i, i * j, j)) + "vt 0 1\nf -1/1 2/1 3//1 6 5\n";
    for (int i = 0; i < 5000; i++) {
      Fuzz.Obj.fuzzerTestOneInput(damaged(good, random));
    }
  }

  @Test
  void aDamagedSceneIsSoundOrRefused() {
    Random random = new Random(2);
    for (int i = 0; i < 3000; i++) {
      Fuzz.Toml.fuzzerTestOneInput(
          damaged(
              SceneFile.builtInText(SceneFile.BUILT_IN.get(i % SceneFile.BUILT_IN.size())),
              random));
    }
  }

  /**
   * Returns how many times longer the second takes, at their best of a few turns. It counts this
   * thread's CPU time, because the best small turn escapes the pauses that every large one meets.
   */
  private static double ratio(Callable<?> small, Callable<?> large) throws Exception {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    long[] best = {Long.MAX_VALUE, Long.MAX_VALUE};
    for (int turn = 0; turn < 12; turn++) {
      long start = clock.getCurrentThreadCpuTime();
      (turn % 2 == 0 ? small : large).call();
      best[turn % 2] = Math.min(best[turn % 2], clock.getCurrentThreadCpuTime() - start);
    }
    System.out.println("ten times the input took " + (double) best[1] / best[0] + " times as long");
    return (double) best[1] / best[0];
  }

  /** Quadratic work would give a hundred; the margin is for a busy machine. */
  @Test
  void tenTimesTheInputTakesAboutTenTimesTheTime() throws Exception {
    IntFunction<Callable<?>> mesh =
        rows -> {
          String text = TestScenes.gridObj(100, rows, (i, j) -> new Vec3(i, 0, j));
          return () -> ObjReader.read("m.obj", new StringReader(text));
        };
    IntFunction<Callable<?>> scene =
        pins -> () -> TestScenes.parse("[[pin]]\nacross = [0, 0]\ndown = [0, 0]\n".repeat(pins));
    assertThat(ratio(mesh.apply(60), mesh.apply(600))).isLessThan(40);
    assertThat(ratio(scene.apply(2000), scene.apply(20_000))).isLessThan(40);
  }

  @ParameterizedTest
  @ValueSource(strings = {"v 0.125 0.25 0.5\n", "f 1/1 2/2 3/3\n", "vt 0 0\n"})
  void aMeshPastALimitIsRefusedInASmallHeap(String line, @TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("m.obj"), line.repeat(line.startsWith("vt") ? 6_000_001 : 2_000_001));
    Process process =
        Child.start(folder, Child.command(Main.class, "-Xmx256m", "--mesh", "m.obj", "--headless"));
    assertThat(Child.output(process, 1)).contains("the mesh passes the limit");
  }
}
