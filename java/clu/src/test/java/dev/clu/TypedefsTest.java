package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Asking the compiler what the types of a program's parameters stand for. */
class TypedefsTest extends OnDevice {
  private static final String ECHO = "kernel void echo(real v, global float* out) { *out = v; }\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#define double float\ntypedef double real;\n" + ECHO,
        "typedef float real;\n" + ECHO + "#define real int",
        "typedef float real;\n" + ECHO + "#define char long\n#define half float\n#define void 1",
        "typedef float real;\n" + ECHO + "kernel void odd(struct { int a; } s) {}",
        "typedef float real;\n" + ECHO + "kernel void odd(struct Inner { int a; } s) {}"
      })
  void aTypedefIsKnownWhateverElseTheSourceHolds(String source) {
    CLProgram built = build(source);
    CLDevice device = clu.getDevice();
    for (CLProgram program :
        List.of(clu.createProgramFromBinary(device, built.getBinary(device)), built)) {
      CLKernel echo = program.createKernel("echo");
      CLBuffer<float[]> out = clu.createMem(new float[1]);
      queue.launch(echo, ONE, 3, out);
      assertThat(out.read()).containsExactly(3);
      assertThatThrownBy(() -> echo.setArg("v", 1.5)).hasMessageEndingWith("write 1.5f");
    }
  }

  /** Makes every kernel of a program with 70 types, and checks that each knows its own. */
  static final class ManyTypes {
    public static void main(String[] args) {
      String source =
          IntStream.range(0, 70)
              .mapToObj("typedef float t%d; kernel void k%<d(t%<d v) {}\n"::formatted)
              .collect(Collectors.joining());
      CLProgram program = CLU.open().createProgram(CLSource.of("many.cl", source)).build();
      for (CLKernel kernel : program.createAllKernels()) {
        assertThatThrownBy(() -> kernel.setArg(0, 1.5)).hasMessageEndingWith("write 1.5f");
      }
    }
  }

  @Test
  void oneCompileAnswersForAllKernels() throws Exception {
    assertThat(new ChildJvm(folder, ManyTypes.class).logging().run().succeeded().lines())
        .filteredOn(line -> line.startsWith("asking the compiler"))
        .containsExactly("asking the compiler about 70 types");
  }
}
