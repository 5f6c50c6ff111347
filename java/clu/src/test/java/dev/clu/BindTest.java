package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.stream.Javac;
import java.net.URLClassLoader;
import java.nio.file.Path;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link CLProgram#bind}, and the interfaces that are written for it. */
class BindTest extends OnDevice {
  private static final String SOURCE =
      SAXPY
          + """
          typedef struct { int id; float mass; } P;
          typedef struct { float3 at; P parts[2]; uchar new; } Body;
          union Either { int whole; float part; };
          kernel void weigh(P p, uchar times, float2 shift, local float* tile, global float* out) {
            *out = p.mass * times + shift.y;
          }
          kernel void import(global Body* range, global union Either* e) {}
          kernel void count(global P* p, long n) {}
          """;

  record P(int id, float mass) {}

  record Swapped(float mass, int id) {}

  interface Blas extends AutoCloseable {
    void saxpy(CLRange range, float a, CLBuffer<float[]> x, CLBuffer<float[]> y);

    CLEvent saxpy(CLCommandQueue queue, CLRange range, Float a, CLBuffer<?> x, CLBuffer<?> y);

    void weigh(CLRange range, P p, int times, float[] shift, CLLocal tile, CLBuffer<float[]> out);

    default void add(CLBuffer<float[]> y, CLBuffer<float[]> x) {
      saxpy(CLRange.of(y.getLength()), 1, x, y);
    }

    @Override
    String toString();

    @Override
    void close();
  }

  interface Wrong {
    void saxpy(CLRange range, double a, CLBuffer<int[]> x, float[] y);

    void saxpy(CLRange range, float a);

    void saxpy(float a, CLBuffer<float[]> x, CLBuffer<float[]> y);

    int sapxy(CLRange range);

    void count(CLRange range, CLBuffer<Swapped[]> p, float n);
  }

  private CLProgram program;

  @BeforeAll
  void buildProgram() {
    program = build(SOURCE);
  }

  @AfterAll
  void closeProgram() {
    program.close();
  }

  @Test
  void methodsLaunchTheirKernels() {
    try (Blas blas = program.bind(Blas.class);
        CLCommandQueue other = clu.createCommandQueue();
        CLBuffer<float[]> x = clu.createMem(new float[] {1, 2});
        CLBuffer<float[]> y = clu.createMem(new float[] {10, 20})) {
      blas.saxpy(CLRange.of(2), 2, x, y);
      blas.add(y, x);
      assertThat(y.read()).containsExactly(13, 26);
      try (CLEvent done = blas.saxpy(other, ONE, -3f, x, y)) {
        done.await();
      }
      assertThat(y.read()).containsExactly(10, 26);
      blas.weigh(ONE, new P(0, 0.5f), 200, new float[] {0, 3}, CLLocal.bytes(4), y);
      assertThat(y.read()).containsExactly(103, 26);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> blas.weigh(ONE, new P(0, 1), 256, new float[2], CLLocal.bytes(4), y))
          .withMessageContaining("from 0 to 255");
    }
  }

  @Test
  void theResultIsAnOrdinaryObjectThatCanBeClosed() {
    Blas blas = program.bind(Blas.class);
    assertThat(blas).isEqualTo(blas).hasToString("Blas bound to " + program);
    assertThat(blas.hashCode()).isEqualTo(System.identityHashCode(blas));
    blas.close();
    assertThatIllegalStateException().isThrownBy(() -> blas.saxpy(ONE, 1, null, null));
  }

  @Test
  void allMismatchesAreListedAtOnce() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program.bind(Wrong.class))
        .withMessageStartingWith("Wrong doesn't fit CLProgram[test.cl]:\n")
        .withMessageContainingAll(
            "argument 0 'a' is float, but the method takes double; declare float",
            "'x' is float*, but the method takes CLBuffer<int[]>; declare CLBuffer<float[]>",
            "'y' is float*, but the method takes float[]; declare CLBuffer<float[]>",
            "the method must take 3 after the range, but takes 1",
            "saxpy: it must take a CLRange first",
            "sapxy: it must return void or CLEvent",
            "sapxy: there is no such kernel; the program has ",
            "CLBuffer<Swapped[]>; 'mass' is at offset 0 in the record and 4 in the struct",
            "'n' is long, but the method takes float; declare long");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program.bind(String.class))
        .withMessageContaining("must be an interface");
  }

  @Test
  void theWrittenInterfaceCompilesAndBinds(@TempDir Path folder) throws Exception {
    String source = program.getInterfaceSource("Kernels");
    assertThat(source)
        .contains(
            "  record P(int id, float mass) {}\n",
            "record Body(@CLVector(3) float[] at, @CLArray(2) BodyParts[] parts, byte new_) {}",
            "void saxpy(CLRange range, float a, CLBuffer<float[]> x, CLBuffer<float[]> y);",
            "void import_(",
            "CLBuffer<byte[]> e");
    assumeTrue(ToolProvider.getSystemJavaCompiler() != null);
    Javac.compile(folder, "Kernels", source, false);
    try (URLClassLoader loader = Javac.loaderOf(folder);
        AutoCloseable bound = (AutoCloseable) program.bind(loader.loadClass("Kernels"))) {
      assertThat(bound.toString()).startsWith("Kernels bound to");
    }
  }
}
