package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What each kind of parameter takes, and what is said when it doesn't. */
class ArgumentsTest extends OnDevice {
  /** Each kernel is named after the type of its first parameter, and reports what it got. */
  private static final String SOURCE =
      """
      typedef float real;
      typedef ushort2 pair;
      typedef struct { int a; float4 b; } Body;
      struct Hidden;
      struct float4x4 { float m[16]; };
      #define ECHO(name, type, value) \\
        kernel void name(type v, global long* whole, global float* rest) { \\
          *whole = (value); *rest = (value) - *whole; \\
        }
      ECHO(of_char, char, v) ECHO(of_uchar, unsigned char, v) ECHO(of_short, short, v)
      ECHO(of_ushort, ushort, v) ECHO(of_int, int, v) ECHO(of_uint, unsigned, v)
      ECHO(of_long, long, v) ECHO(of_ulong, ulong, v >> 32) ECHO(of_float, float, v)
      ECHO(of_real, real, v)
      ECHO(of_float3, float3, v.x + 10 * v.y + 100 * v.z) ECHO(of_long16, long16, v.sf)
      ECHO(of_pair, pair, v.y) ECHO(of_body, Body, v.a + v.b.w)
      ECHO(to_float, global const float*, v ? v[1] : -1) ECHO(to_float3, constant float3*, v[1].x)
      ECHO(to_uint, global uint*, v[1]) ECHO(to_pixel, global uchar4*, v[0].y)
      ECHO(to_real, global real*, v[1]) ECHO(to_body, global Body*, v->a)
      ECHO(to_void, global void*, 5) ECHO(to_hidden, global struct Hidden*, 6)
      ECHO(to_matrix, global struct float4x4*, v->m[0]) ECHO(to_half, global half*, vload_half(1, v))
      ECHO(to_scratch, local int*, v[2] = 9)
      #ifdef cl_khr_fp64
      #pragma OPENCL EXTENSION cl_khr_fp64 : enable
      kernel void of_double(double v, global double* out) { *out = v; }
      #endif
      """;

  private CLProgram program;

  @BeforeAll
  void buildEchoes() {
    program = build(SOURCE);
  }

  Stream<Arguments> accepted() {
    long[] sixteen = new long[16];
    sixteen[15] = 1L << 40;
    CLBuffer<short[]> halves = clu.createMem(CLType.HALF, 2);
    halves.write(new short[] {0, CLHalf.fromFloat(1.5f)});
    return Stream.of(
        arguments("of_char", -128, -128),
        arguments("of_uchar", 255L, 255),
        arguments("of_uchar", (byte) -1, 255),
        arguments("of_short", 'A', 65),
        arguments("of_ushort", (short) -1, 65535),
        arguments("of_int", true, 1),
        arguments("of_int", (byte) -7, -7),
        arguments("of_uint", -1, 4294967295.0),
        arguments("of_uint", 4294967295L, 4294967295.0),
        arguments("of_long", -5, -5),
        arguments("of_ulong", -1L, 4294967295.0),
        arguments("of_float", 0.5f, 0.5),
        arguments("of_float", 3, 3),
        arguments("of_real", 2, 2),
        arguments("of_float3", new float[] {1, 2, 3}, 321),
        arguments("of_long16", sixteen, 0x1p40),
        arguments("of_pair", new short[] {1, -1}, 65535),
        arguments("of_body", new int[] {3, 0, 0, 0, 0, 0, 0, Float.floatToIntBits(0.5f)}, 3.5),
        arguments("to_float", clu.createMem(new float[] {1, 2}), 2),
        arguments("to_float", null, -1),
        arguments("to_float", clu.createMem(new byte[] {0, 0, 0, 0, 0, 0, 0, 0x40}), 2),
        arguments("to_float3", clu.createMem(new float[] {0, 1, 2, 3, 4, 5, 6, 7}), 4),
        arguments("to_uint", clu.createMem(new int[] {0, 8}), 8),
        arguments("to_pixel", clu.createMem(new int[] {0x0300}), 3),
        arguments("to_real", clu.createMem(new float[] {1, 2}), 2),
        arguments("to_body", clu.createMem(new long[] {4, 0, 0, 0}), 4),
        arguments("to_void", clu.createMem(new short[1]), 5),
        arguments("to_hidden", clu.createMem(new double[1]), 6),
        arguments("to_matrix", clu.createMem(new int[16]), 0),
        arguments("to_half", halves, 1.5),
        arguments("to_scratch", CLLocal.of(CLType.INT, 3), 9));
  }

  @ParameterizedTest(name = "{0} takes {1}")
  @MethodSource("accepted")
  void aSuitableValueArrives(String kernel, Object value, double expected) {
    CLBuffer<long[]> whole = clu.createMem(new long[1]);
    CLBuffer<float[]> rest = clu.createMem(new float[] {Float.NaN});
    queue.launch(program.createKernel(kernel), ONE, value, whole, rest);
    assertThat(whole.read()[0] + (double) rest.read()[0]).isEqualTo(expected);
  }

  @Test
  void aDoubleTakesAnyNumberExactly() {
    assumeTrue(clu.getDevice().supports(CLDevice.Feature.DOUBLE), "the device has no doubles");
    CLBuffer<double[]> out = clu.createMem(new double[1]);
    for (Number value : List.<Number>of(0.1, 0.25f, 1L << 50)) {
      queue.launch(program.createKernel("of_double"), ONE, value, out);
      assertThat(out.read()).containsExactly(value.doubleValue());
    }
  }

  Stream<Arguments> refused() {
    return Stream.of(
        arguments("of_char", 128, "got Integer 128; it must be from -128 to 127"),
        arguments("of_uchar", -1, "from 0 to 255"),
        arguments("of_uint", (short) -1, "from 0 to 4294967295"),
        arguments("of_int", 1L << 31, "from -2147483648 to 2147483647"),
        arguments("of_ulong", -1, "from 0 to 18446744073709551615"),
        arguments("of_int", 1f, "round it to an integer"),
        arguments("of_int", null, "got null; pass an integer"),
        arguments("of_long", clu.createMem(new long[1]), "got CLBuffer of 1 LONG"),
        arguments("of_float", "1", "a java.lang.String; pass a float"),
        arguments("of_float", true, "pass a float"),
        arguments("of_real", 0.5, "write 0.5f"),
        arguments("of_float3", new float[4], "got float[4]; pass an array of 3 floats"),
        arguments("of_float3", new int[3], "3 floats"),
        arguments("of_body", new int[5], "32 bytes"),
        arguments("to_float", 8L, "pass a CLBuffer of FLOAT"),
        arguments("to_float", new float[2], "clu.createMem(array)"),
        arguments("to_float", clu.createMem(new int[2]), "got CLBuffer of 2 INT"),
        arguments("to_real", clu.createMem(new double[2]), "pass a CLBuffer of FLOAT"),
        arguments(
            "to_float3", clu.createMem(new float[6]), "multiple of 4, since a vector of three"),
        arguments("to_float", CLLocal.bytes(4), "got CLLocal.bytes(4)"),
        arguments("to_scratch", clu.createMem(new int[3]), "CLLocal.of"),
        arguments("to_scratch", null, "CLLocal.of"));
  }

  @ParameterizedTest(name = "{0} refuses {1}")
  @MethodSource("refused")
  void anUnsuitableValueIsExplained(String kernel, Object value, String advice) {
    assertThatThrownBy(() -> program.createKernel(kernel).setArg("v", value))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(kernel + "(", "argument 0 'v' is ", advice);
  }

  @Test
  void aMessageHasTheSignatureTheArgumentAndTheFix() {
    assertThatThrownBy(() -> CLU.setKernelArgs(saxpy(), 0.1, null, null))
        .hasMessage(
            "saxpy(float a, global const float* x, global float* y): argument 0 'a' is float, but"
                + " got Double 0.1; write 0.1f");
  }

  @Test
  void wrongCountsIndexesAndNamesAreRefused() {
    CLKernel saxpy = saxpy();
    assertThatThrownBy(() -> CLU.setKernelArgs(saxpy, 1f))
        .hasMessageEndingWith("takes 3 arguments, but got 1");
    assertThatThrownBy(() -> CLU.setKernelArgs(saxpy)).hasMessageEndingWith("but got 0");
    assertThatThrownBy(() -> saxpy.setArg(3, 1f))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("has no argument 3");
    assertThatThrownBy(() -> saxpy.setArg("z", 1f))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageEndingWith("has no parameter 'z'");
  }

  @Test
  void aRefusalLeavesEveryArgumentAsItWas() {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> x = clu.createMem(new float[] {1});
    CLBuffer<float[]> y = clu.createMem(new float[] {0});
    CLBuffer<float[]> closed = clu.createMem(new float[1]);
    closed.close();
    CLU.setKernelArgs(saxpy, 2f, x, y);
    assertThatThrownBy(() -> CLU.setKernelArgs(saxpy, 50f, y, "x"))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> CLU.setKernelArgs(saxpy, 60f, y, closed))
        .isInstanceOf(IllegalStateException.class);
    queue.launch(saxpy, ONE);
    assertThat(y.read()).containsExactly(2);
  }

  @Test
  void aNullArrayIsOneNullArgument() {
    CLKernel kernel = build("kernel void k(global int* p) { if (p) *p = 1; }").createKernel("k");
    CLBuffer<int[]> out = clu.createMem(new int[1]);
    CLU.setKernelArgs(kernel, out);
    queue.launch(kernel, ONE, (Object[]) null);
    assertThat(out.read()).containsExactly(0);
  }

  @Test
  void objectsOfAnotherContextAreRefused() {
    try (CLU other = CLU.open()) {
      CLKernel saxpy = saxpy();
      assertThatThrownBy(() -> saxpy.setArg("x", other.createMem(new float[1])))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("'x' belongs to another context");
      assertThatThrownBy(() -> other.getCommandQueue().launch(saxpy, ONE))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("belongs to another context");
    }
  }
}
