package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What {@code -Dclu.check=true} finds of the planted {@link Mistakes}. */
class CheckedModeTest {
  private static final String WROTE =
      "CLException: kernel poke wrote x[%s], out of bounds for length %s (global float* x)";

  @TempDir Path folder;

  /** Strays a thousand times while other threads keep the JVM's own fault handler at work. */
  static final class BusyJvm {
    public static void main(String[] args) {
      SignalsTest.BusyJvm.repeat(SignalsTest.BusyJvm::fault);
      SignalsTest.BusyJvm.repeat(SignalsTest.BusyJvm::collect);
      String source = "kernel void poke(global float* x, long at) { x[at] = 1; }";
      try (CLU clu = CLU.open();
          CLKernel poke = clu.createKernelFromString(source, "poke.cl", "poke");
          CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1000)) {
        long reach = args.length > 0 ? 2_000_000 : 10;
        int caught = 0;
        for (int i = 1; i <= 1000; i++) {
          long at = i % 2 == 0 ? 999 + i * reach : -i * reach;
          try {
            clu.getCommandQueue().launch(poke, OnDevice.ONE, x, at);
          } catch (CLException e) {
            caught += e.getMessage().contains("x[" + at + "]") ? 1 : 0;
          }
        }
        System.out.println("caught " + caught + ", " + overflow());
      }
    }

    private static String overflow() {
      try {
        return "depth " + descend();
      } catch (StackOverflowError e) {
        return "and the JVM's own faults " + (SignalsTest.BusyJvm.FAULTS.get() > 0);
      }
    }

    @SuppressWarnings("InfiniteRecursion")
    private static int descend() {
      return descend() + 1;
    }
  }

  @Test
  void mistakesAreCaughtOnThisDriver() throws Exception {
    Map<String, String> outcomes = Mistakes.outcomes(Mistakes.child(folder), fencedIfSo());
    assertNearMistakes(outcomes);
    if (fencedIfSo().length > 0) {
      assertFarMistakes(outcomes);
    }
  }

  @Test
  @Tag("pocl")
  void patternsCatchNearWritesOnAGpu() throws Exception {
    assumeTrue(OS.LINUX.isCurrentOs());
    assertNearMistakes(Mistakes.outcomes(Mistakes.child(folder).onFakeGpu("nvidia")));
  }

  @Test
  void aBusyJvmSurvivesAThousandStrayLaunches() throws Exception {
    ChildJvm child = new ChildJvm(folder, BusyJvm.class).env("CLU_CHECK", "true");
    assertThat(child.run(fencedIfSo()).succeeded())
        .endsWith("caught 1000, and the JVM's own faults true");
  }

  @Test
  void anUnknownDepthIsRefused() throws Exception {
    assertThat(new ChildJvm(folder, Mistakes.class).option("-Dclu.check=yes").run().exitedWith(1))
        .contains("clu.check is 'yes', but must be one of false, true, deep");
  }

  private static String[] fencedIfSo() {
    try (CLU clu = CLU.open()) {
      boolean isFenced = OS.LINUX.isCurrentOs() && clu.getDevice().getType() == CLDevice.Type.CPU;
      return isFenced ? new String[] {"fenced"} : new String[0];
    }
  }

  private static void assertNearMistakes(Map<String, String> outcomes) {
    for (long at : Mistakes.NEAR) {
      assertThat(outcomes).containsEntry("write " + at, WROTE.formatted(at, 1000));
    }
    assertThat(outcomes.get("too many items")).contains("fill wrote x[1000], out of bounds");
    assertThat(outcomes.get("copy too much")).contains("copy wrote to[1000], out of bounds");
    assertThat(outcomes.get("struct"))
        .endsWith("p[250], out of bounds for length 250 (global P* p)");
    assertThat(outcomes.get("void")).contains("wrote byte 4001 of p, out of bounds for 4000 bytes");
    assertThat(outcomes.get("local"))
        .startsWith("IllegalArgumentException: scratch(local real* tile): argument 0 'tile'")
        .endsWith("but got CLLocal of 4 INT; pass CLLocal.of(CLType.FLOAT, count)");
    assertThat(outcomes)
        .containsEntry("kept", "7.0")
        .containsEntry("after a slice", WROTE.formatted(100, 100))
        .containsEntry("before a slice", WROTE.formatted(-1, 100))
        .containsEntry("around a slice", "[0.0, 7.0, 0.0]")
        .containsEntry(
            "read-only",
            "CLException: kernel both wrote b[1], but that buffer is READ_ONLY (global float* b)")
        .containsEntry("read-only after", "0.0")
        .containsEntry("held", WROTE.formatted(1000, 1000))
        .containsEntry("held with no event", WROTE.formatted(-1, 1000))
        .containsEntry("held until closing", WROTE.formatted(-2, 1000))
        .containsEntry("same twice", "ran [3.0, 4.0]")
        .containsEntry("overlap", "ran [3.0, 4.0]")
        .containsEntry("right local", "ran ")
        .containsEntry("right", "ran 1.0");
  }

  private static void assertFarMistakes(Map<String, String> outcomes) {
    for (long at : Mistakes.FAR) {
      assertThat(outcomes).containsEntry("write " + at, WROTE.formatted(at, 1000));
      assertThat(outcomes.get("read " + at)).contains("x[" + at + "], out of bounds for length");
    }
    assertThat(outcomes.get("read after a slice"))
        .matches(".*peek (read|accessed) x\\[1024], out of bounds for length 1024.*");
    assertThat(outcomes.get("far too many items")).contains("fill wrote x[1000], out of bounds");
    assertThat(outcomes).containsEntry("one of thousands", WROTE.formatted(2_000_000_000, 1000));
  }
}
