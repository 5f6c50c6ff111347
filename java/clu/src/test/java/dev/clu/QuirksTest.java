package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The setting that forces a driver's workarounds on or off. */
class QuirksTest {
  @TempDir Path folder;

  /** Describes the device, and tries to make slices that overlap. */
  static final class Overlapper {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLBuffer<int[]> whole = clu.createMem(CLType.INT, 3)) {
        CLQuery.info(System.out, clu.getDevice());
        whole.slice(0, 1);
        whole.slice(0, 2);
      } catch (UnsupportedOperationException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void aQuirkThatIsForcedOnIsReportedAndActs() throws Exception {
    ChildJvm child =
        new ChildJvm(folder, Overlapper.class)
            .env("CLU_QUIRKS", "disjoint-slices, -short-kernel-names");
    assertThat(child.run().succeeded())
        .contains("disjoint-slices", "overlap an earlier slice")
        .doesNotContain("short-kernel-names");
  }

  @Test
  void anUnknownQuirkIsRefusedWithTheKnownOnes() throws Exception {
    assertThat(new ChildJvm(folder, Saxpy.class).option("-Dclu.quirks=slices").run().exitedWith(1))
        .contains("available false", "clu.quirks", "'slices' is not one of", "disjoint-slices");
  }
}
