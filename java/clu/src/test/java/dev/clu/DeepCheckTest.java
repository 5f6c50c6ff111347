package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.stream.CLList;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dclu.check=deep}. It doesn't use the installed driver, so one driver's run is enough. */
@Tag("pocl")
class DeepCheckTest {
  private static final String HEADER =
      """
      // One line of comment.
      void store(global int* x, int value) { x[0] = value; }
      """;
  private static final String SOURCE =
      """
      #include "store.h"
      kernel void race(global int* x) {
        store(x, get_global_id(0));
      }
      kernel void unset(global int* x) {
        local int tile[4];
        x[get_global_id(0)] = tile[get_local_id(0)];
      }
      kernel void diverge(global int* x) {
        if (get_local_id(0) == 0) barrier(CLK_LOCAL_MEM_FENCE);
      }
      kernel void overrun(global int* x) {
        local int tile[3];
        tile[get_local_id(0)] = 1;
      }
      kernel void shift(global int* x) {
        x[get_global_id(0) + 1] = 1;
      }
      constant int FIVES[4] = {5, 5, 5, 5};
      kernel void right(global int* x) {
        x[get_global_id(0)] += FIVES[get_global_id(0)];
      }
      """;

  @TempDir Path folder;

  /** Runs each kernel of {@code bugs.cl}, and then right ones from several threads and CLUs. */
  static final class Bugs {
    public static void main(String[] args) {
      CLU clu = CLU.shared();
      CLProgram program = clu.createProgram(CLSource.file(Path.of("bugs.cl"))).build();
      for (CLKernel kernel : program.createAllKernels()) {
        Mistakes.attempt(kernel.getName(), () -> run(kernel, clu.createMem(CLType.INT, 4)));
      }
      CLBuffer<int[]> slice = clu.createMem(CLType.INT, 1024).slice(0, 4);
      Mistakes.attempt("slice", () -> run(program.createKernel("shift"), slice));
      CLBuffer<int[]> large = clu.createMem(CLType.INT, 1000);
      Mistakes.attempt(
          "large, on another thread",
          () ->
              CompletableFuture.supplyAsync(() -> run(program.createKernel("right"), large)).get());
      Mistakes.attempt("inherited", Bugs::loaderOfAChild);
      Mistakes.attempt("threads", () -> IntStream.range(0, 4).parallel().map(Bugs::sum).sum());
    }

    private static String run(CLKernel kernel, CLBuffer<int[]> x) {
      CLU.shared().getCommandQueue().launch(kernel, CLRange.of(4).local(4), x);
      return Arrays.toString(x.read());
    }

    private static String loaderOfAChild() throws IOException {
      Process child = new ProcessBuilder("sh", "-c", "echo $OPENCL_DYLIB_PATH").start();
      return new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    }

    private static int sum(int factor) {
      try (CLU clu = CLU.open();
          CLList<Integer> list = CLList.of(clu, new int[] {1, 2, 3})) {
        return list.stream().map(x -> x * factor).reduce(0, Integer::sum);
      }
    }
  }

  @Test
  void findingsBecomeExceptionsWithTheFileAndTheLine() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(each -> Files.exists(Path.of(each, "oclgrind"))),
        "Oclgrind is installed");
    Files.writeString(folder.resolve("store.h"), HEADER);
    Files.writeString(folder.resolve("bugs.cl"), SOURCE);
    Map<String, String> outcomes = Mistakes.outcomes(child());
    assertThat(outcomes.get("race"))
        .startsWith("CLException: kernel race: Write-write data race in global memory\n")
        .containsPattern("at .*store.h:2, in work-item \\(1, 0, 0\\)")
        .hasLineCount(3);
    assertThat(outcomes.get("unset")).contains("Uninitialized value", "bugs.cl:7");
    assertThat(outcomes.get("diverge")).contains("divergence", "bugs.cl:10");
    assertThat(outcomes.get("overrun"))
        .contains("Invalid write of size 4 in local memory", "bugs.cl:14, in work-item (3, 0, 0)");
    assertThat(outcomes.get("shift")).contains("in global memory", "bugs.cl:17");
    assertThat(outcomes.get("large, on another thread")).startsWith("[5, 5, 5, 5, 0");
    assertThat(outcomes.get("inherited")).doesNotContain("oclgrind");
    assertThat(outcomes.get("slice")).isEqualTo(outcomes.get("shift"));
    assertThat(outcomes).containsEntry("right", "[5, 5, 5, 5]").containsEntry("threads", "36");
  }

  @Test
  void withoutOclgrindItSaysHowToGetIt() throws Exception {
    assertThat(child().env("PATH", folder).run().exitedWith(1))
        .contains("CLUnavailableException", "apt install oclgrind");
  }

  private ChildJvm child() {
    return new ChildJvm(folder, Bugs.class).option("-Dclu.check=deep").env("CLU_DEVICE", null);
  }
}
