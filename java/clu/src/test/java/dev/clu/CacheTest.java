package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The binary cache, across processes. */
class CacheTest {
  private static final String COMPILED = "k.cl was not in the cache";

  @TempDir Path folder;

  /** Builds k.cl with the given options, checks an argument, and prints the kernel's answer. */
  static final class Start {
    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        CLProgram program =
            clu.createProgram(CLSource.file(Path.of("k.cl"))).build(String.join(" ", args));
        CLKernel kernel = program.createKernel("k");
        CLBuffer<int[]> out = clu.createMem(new int[1]);
        clu.getCommandQueue().launch(kernel, OnDevice.ONE, out, 1);
        System.out.println(
            "answer "
                + out.read()[0]
                + ", warned "
                + program.getBuildLog(clu.getDevice()).contains("careful"));
        kernel.setArg(1, 0.5f);
      } catch (IllegalArgumentException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @BeforeEach
  void writeSources() throws IOException {
    Files.writeString(folder.resolve("h.h"), "#ifndef N\n#define N 10\n#endif\ntypedef int count;");
    Files.writeString(
        folder.resolve("k.cl"),
        "#include \"h.h\"\n"
            + "#warning careful\n"
            + "kernel void k(global int* out, count n) { *out = N + n; }"
            + OnDevice.unseenCode());
  }

  private ChildJvm start() throws IOException {
    return new ChildJvm(folder, Start.class).logging().env("CLU_CACHE", "on");
  }

  private List<Path> entries() throws IOException {
    try (var files = Files.list(folder.resolve("cache/binaries"))) {
      return files.toList();
    }
  }

  @Test
  void aSecondStartLoadsTheBinaryWithItsChecksAndWarnings() throws Exception {
    assertThat(start().run().succeeded()).contains(COMPILED, "answer 11");
    assertThat(start().run().succeeded())
        .doesNotContain(COMPILED)
        .contains(
            "answer 11, warned " + OnDevice.keepsWarnings(), "'n' is count, but got Float 0.5");
    assertThat(Files.getPosixFilePermissions(entries().get(0)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    Files.write(entries().get(0), new byte[0]);
    assertThat(start().env("CLU_CACHE", "OFF").run().succeeded())
        .doesNotContain("is ignored")
        .contains("answer 11");
    assertThat(entries().get(0)).isEmptyFile();
  }

  @Test
  void anEditedHeaderOrOtherOptionsGiveTheNewCode() throws Exception {
    start().run().succeeded();
    assertThat(start().run("-DN=20").succeeded()).contains(COMPILED, "answer 21");
    Files.writeString(folder.resolve("h.h"), "#define N 30\ntypedef int count;");
    assertThat(start().run().succeeded()).contains(COMPILED, "answer 31");
  }

  @Test
  void anEntryThatCannotBeTrustedIsRebuilt() throws Exception {
    start().run("-DN=20").succeeded();
    Path other = entries().get(0);
    start().run().succeeded();
    Path entry = entries().stream().filter(path -> !path.equals(other)).findAny().orElseThrow();
    byte[] good = Files.readAllBytes(entry);
    byte[] altered = good.clone();
    altered[good.length - 100] ^= 1;
    for (byte[] bad :
        List.of(
            Arrays.copyOf(good, good.length / 2),
            altered,
            Files.readAllBytes(other),
            "poclbin".getBytes())) {
      Files.write(entry, bad);
      assertThat(start().run().succeeded()).contains("is ignored", COMPILED, "answer 11");
    }
    assertThat(start().run().succeeded()).doesNotContain(COMPILED);
    Files.setPosixFilePermissions(entry, PosixFilePermissions.fromString("rw-rw-rw-"));
    assertThat(start().run().succeeded()).contains("another user could have written it", COMPILED);
  }

  @Test
  void processesShareACacheWhileOneIsKilled() throws Exception {
    List<Process> children = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      children.add(start().start(folder.resolve(i + ".log")));
    }
    while (children.get(0).isAlive()
        && !Files.readString(folder.resolve("0.log")).contains("k.cl")) {
      Thread.sleep(5);
    }
    children.get(0).destroyForcibly();
    for (int i = 1; i < 4; i++) {
      assertThat(ChildJvm.await(children.get(i), folder.resolve(i + ".log")).succeeded())
          .contains("answer 11");
    }
    assertThat(start().run().succeeded()).doesNotContain(COMPILED).contains("answer 11");
  }

  @Test
  void aCacheThatCannotBeWrittenCostsOnlyTheCompile() throws Exception {
    Files.createFile(folder.resolve("cache"));
    assertThat(start().run().succeeded()).contains("can't keep a binary", "answer 11");
  }

  @Test
  void byDefaultADriversOwnCacheIsLeftToDoTheJob() throws Exception {
    assertThat(start().env("CLU_CACHE", null).env("CUDA_CACHE_DISABLE", null).run().succeeded())
        .contains("answer 11");
    assertThat(folder.resolve("cache/binaries")).doesNotExist();
  }

  @Test
  void anUnknownModeIsRefused() throws Exception {
    assertThat(start().env("CLU_CACHE", "yes").run().succeeded())
        .isEqualTo("clu.cache is 'yes', but must be one of auto, on, off");
  }
}
