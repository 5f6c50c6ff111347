package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that are valid, but that crash a driver unless CLU takes care. */
class ExtremesTest {
  @TempDir Path folder;

  /** Prints what a kernel gives, or why it was refused. */
  static final class Runner {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      String name = args[0].equals("name") ? "k".repeat(300) : "k";
      String branches = args[0].equals("nesting") ? "if (x[1]) x[0] = 2; else ".repeat(3000) : "";
      CLRange range =
          args[0].equals("groups") ? CLRange.of(1 << 17, 1 << 15).local(1, 1) : OnDevice.ONE;
      CLBuffer<int[]> x = clu.createMem(new int[2]);
      try {
        String source = "kernel void " + name + "(global int* x) { " + branches + "x[0] = 7; }";
        clu.getCommandQueue().launch(clu.createKernelFromString(source, "k.cl", name), range, x);
        System.out.println(x.read()[0]);
      } catch (IllegalArgumentException | UnsupportedOperationException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  @Test
  void theCompilerHasMoreStackThanAJavaThread() throws Exception {
    assertThat(new ChildJvm(folder, Runner.class).run("nesting").succeeded()).isEqualTo("7");
  }

  @ParameterizedTest
  @ValueSource(strings = {"name", "groups"})
  void whatADriverCannotCountRunsOrIsRefused(String extreme) throws Exception {
    assertThat(new ChildJvm(folder, Runner.class).run(extreme).succeeded())
        .matches("7|.* PoCL can .*");
  }
}
