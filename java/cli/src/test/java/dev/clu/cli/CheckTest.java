package dev.clu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code clu check}, and the mistakes that any command may be given. */
class CheckTest {
  @TempDir Path folder;

  private String file(String text) throws IOException {
    return Files.writeString(folder.resolve("k.cl"), text).toString();
  }

  @Test
  void eachKernelIsShownWithItsResources() throws IOException {
    Path headers = Files.createDirectory(folder.resolve("my headers"));
    Files.writeString(headers.resolve("h.h"), "typedef T real;");
    String file =
        file(
            """
            #include <h.h>
            #warning mind the gap
            kernel void a(global real* x) {
              local int tile[N];
              tile[get_local_id(0)] = x[1];
              barrier(CLK_LOCAL_MEM_FENCE);
              x[0] = tile[(int) x[2]];
            }
            kernel void b(int n) { printf("no driver has cached %d"); }
            """
                .formatted(System.nanoTime()));
    Run run = Run.clu("check", file, "-D", "T=unsigned int", "-DN=1000", "-I", headers.toString());
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out())
        .contains("Kernel a(global real* x)", "Kernel b(int n)", "Max work-group size")
        // A driver may count more than the 4000 bytes that the kernel declares.
        .containsPattern("Local memory +[4-9]\\d\\d\\d bytes");
    // Mesa keeps no warnings of a build that succeeds.
    if (!Run.clu("info").out().contains("rusticl")) {
      assertThat(run.err()).contains(file + ":2:2: warning: mind the gap");
    }
  }

  @Test
  void macrosArriveAsTheyWereTypedAndNamesAsTheyWereWritten() throws IOException {
    String file =
        file("typedef char fits[sizeof(S) == 11 ? 1 : -1]; kernel void step(int length) {}");
    Run run = Run.clu("check", file, "-D", "S=\"it's \\\"his\\\"\"");
    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out()).contains("Kernel step(int length)");
  }

  @Test
  void theJavaInterfaceIsNamedAfterTheFile() throws IOException {
    Path file = folder.resolve("box-blur.cl");
    Files.writeString(file, "kernel void blur(global const uchar* pixels, uint width) {}");
    assertThat(Run.clu("check", "--java", file.toString()).out())
        .isEqualTo(
            """
            import dev.clu.CLBuffer;
            import dev.clu.CLRange;

            public interface BoxBlur extends AutoCloseable {
              void blur(CLRange range, CLBuffer<byte[]> pixels, int width);

              @Override
              void close();
            }
            """);
  }

  @Test
  void everyErrorIsInTheFormThatEditorsFollow() throws IOException {
    String file =
        file(
            "kernel void k() {\n"
                + " int a = v;\n int b = w;\n int c = x;\n int d = y;\n int e = z;\n}");
    Run run = Run.clu("check", file);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).startsWith(file + ":2:10: error: ").contains("\n int a = v;\n");
    assertThat(run.err().lines().filter(line -> line.startsWith(file + ":"))).hasSize(5);
  }

  @Test
  void aFileWithNoKernelsIsSaidToHaveNone() throws IOException {
    String file = file("");
    assertThat(Run.clu("check", file))
        .isEqualTo(new Run(0, file + " compiles, and has no kernels.\n", ""));
  }

  @Test
  void aMistakeGetsOneMessageAndNoTrace() throws IOException {
    assertThat(Run.clu("check", "gone.cl"))
        .isEqualTo(
            new Run(1, "", "clu: can't read gone.cl: No such file or directory (os error 2)\n"));
    assertThat(Run.clu("check", file(""), "--device", "abacus").err())
        .startsWith("clu: no OpenCL device matches 'abacus'")
        .doesNotContain("\tat ");
    assertThat(Run.clu("check"))
        .isEqualTo(
            new Run(
                2, "", "clu: Missing required parameter: 'FILE.cl'\nTry 'clu check --help'.\n"));
    assertThat(Run.clu().status()).isEqualTo(2);
  }

  @Test
  void everyCommandHasHelp() {
    for (String command : Main.commandLine().getSubcommands().keySet()) {
      assertThat(Run.clu("--help").out()).contains(command);
      assertThat(Run.clu(command, "--help").out()).startsWith("Usage: clu " + command);
    }
  }
}
