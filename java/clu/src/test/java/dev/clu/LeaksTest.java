package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.internal.Collector;
import dev.clu.stream.CLList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checked mode reports the objects that are never closed. */
class LeaksTest {
  @TempDir Path folder;

  /** Leaks in three places, and leaves other objects open that are no leaks. */
  static final class Leaker {
    static final List<Object> KEPT = new ArrayList<>();

    interface Kernels {
      void saxpy(CLRange range, float a, CLBuffer<float[]> x, CLBuffer<float[]> y);
    }

    public static void main(String[] args) {
      CLU clu = CLU.shared();
      for (int i = 0; i < 3; i++) {
        forgetBuffer(clu);
        keepQueue(clu);
      }
      forgetPinned(clu);
      leakNothing(clu);
      Collector.collect();
      System.out.println("exiting");
    }

    static void forgetBuffer(CLU clu) {
      clu.createMem(CLType.INT, 4);
    }

    static void keepQueue(CLU clu) {
      KEPT.add(clu.createCommandQueue());
    }

    static void forgetPinned(CLU clu) {
      clu.openPinnedMemory(64);
    }

    static void leakNothing(CLU clu) {
      CLDiagnostics.allowLeak(clu.createMem(CLType.INT, 4));
      clu.openPinnedMemory(64).close();
      clu.createPinnedMemory(64);
      try (CLProgram program = clu.createProgram(CLSource.of("k.cl", OnDevice.SAXPY)).build();
          CLBuffer<int[]> buffer = clu.createMem(CLType.INT, 4);
          CLList<Integer> list = CLList.of(clu, new int[] {1, 2})) {
        KEPT.add(program.bind(Kernels.class));
        buffer.map(0, 4, CLAccess.READ_WRITE).close();
        System.out.println(list.stream().reduce(0, Integer::sum));
      }
    }
  }

  @Test
  void eachPlaceIsReportedOnceWithItsCallers() throws Exception {
    ChildJvm.Result result = new ChildJvm(folder, Leaker.class).option("-Dclu.check=true").run();
    result.succeeded();
    String output = result.output();
    String[] beforeAndAtExit = output.split("exiting");
    assertThat(beforeAndAtExit[0])
        .containsPattern("a CLBuffer was never closed, and was made(\\R\tat .*)+forgetBuffer")
        .containsPattern(
            "a CLPinnedMemory was never closed, and was made(\\R\tat .*)+forgetPinned");
    assertThat(beforeAndAtExit[1])
        .containsPattern(
            "3 CLCommandQueues were never closed, and were made(\\R\tat .*)+keepQueue");
    assertThat(output.lines().filter(line -> line.contains("never closed"))).as(output).hasSize(3);
  }

  @Test
  @Tag("pocl")
  void nothingIsReportedOutsideCheckedMode() throws Exception {
    assertThat(new ChildJvm(folder, Leaker.class).option("-Dclu.check=false").run().output())
        .contains("exiting")
        .doesNotContain("never closed");
  }
}
