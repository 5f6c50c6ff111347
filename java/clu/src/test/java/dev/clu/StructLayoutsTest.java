package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.assertj.core.api.ThrowableAssertAlternative;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Records are compared with the layouts that the compiler gives structs. */
class StructLayoutsTest extends OnDevice {
  private static final String SOURCE =
      """
      typedef struct { int id; float mass; } P;
      struct V { float x, y; };
      typedef struct V Vec;
      typedef struct {
        float3 at;
        Vec moves[2];
      #ifdef WIDE
        long count;
      #else
        uint count;
      #endif
        uchar4 colour;
        float length;
        union { int whole; float part; };
      } Body;
      typedef struct __attribute__((packed)) { char tag; int value; } Packed;
      typedef struct { struct { float x, y; } at[2]; } Inline;
      typedef struct { struct { float4 p; float m; } hit; } Padded;
      #define mass get_global_id(0)
      kernel void inPlace(global Inline* i) {}
      kernel void padded(global Padded* p) {}
      kernel void byValue(P p, global int* out) { *out = p.id; }
      kernel void inBuffer(global P* p) {}
      kernel void tagged(constant struct V* v) {}
      kernel void body(global Body* b) {}
      kernel void packed(global Packed* p) {}
      """;

  record P(float mass, int id) {}

  record Right(int id, float mass) {}

  record Renamed(int number, float weight) {}

  record Retyped(float id, float mass) {}

  record Longer(int id, float mass, int extra) {}

  record V(float x, float y) {}

  record Flipped(float y, float x) {}

  record Point(float x, float y, float z) {}

  record Body(
      @CLVector(3) float[] at, @CLArray(2) V[] moves, int count, int colour, float length) {}

  record Regrouped(
      Point at,
      float padding,
      @CLArray(4) float[] moves,
      int count,
      @CLArray(4) byte[] colour,
      float length,
      float part) {}

  record FlippedInside(@CLVector(3) float[] at, @CLArray(2) Flipped[] moves, long a, long b) {}

  record Shifted(@CLVector(3) float[] at, @CLVector(4) float[] a, float length, float b) {}

  record Inline(@CLArray(2) Flipped[] at) {}

  record Hit(@CLArray(4) float[] p, float m) {}

  record Padded(Hit hit, @CLArray(3) int[] padding) {}

  record Packed(byte tag, int value) {}

  record Awkward(byte local, @CLVector(2) @CLArray(3) short[] half, Body body, V first, V $) {}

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
  void anotherOrderIsRefusedWithBothLayouts() {
    String layouts =
        """
        'mass' is at offset 0 in the record and 4 in the struct
          P in OpenCL C, 8 bytes:
               0  int id
               4  float mass
          P in Java, 8 bytes:
               0  float mass
               4  int id\
        """;
    assertRefused("inBuffer", P.class)
        .withMessageStartingWith("inBuffer(global P* p): argument 0 'p' is P*, but got CLBuffer")
        .withMessageEndingWith(layouts);
    try (CLKernel kernel = program.createKernel("byValue")) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> kernel.setArg(0, new P(1, 2)))
          .withMessageEndingWith(layouts);
    }
  }

  @Test
  void anotherTypeOrSizeIsRefused() {
    assertRefused("inBuffer", Retyped.class)
        .withMessageContaining("the record has 'float id', but the struct 'int id'");
    assertRefused("inBuffer", Longer.class)
        .withMessageContaining("the record has 12 bytes and the struct 8");
    assertRefused("tagged", Flipped.class).withMessageContaining("'y' is at offset 0");
    assertRefused("packed", Packed.class)
        .withMessageContaining("'value' is at offset 4 in the record and 1 in the struct");
  }

  @Test
  void nestedStructsAreComparedToo() {
    assertRefused("body", FlippedInside.class)
        .withMessageContaining("'moves.y' is at offset 16 in the record and 20 in the struct")
        .withMessageContaining("16  struct moves[2]\n      16  float moves.x")
        .withMessageContaining("32  uint count\n      36  uchar4 colour");
    assertRefused("inPlace", Inline.class).withMessageContaining("'at.y' is at offset 0");
    // PoCL has a macro for this name.
    assertRefused("body", Shifted.class).withMessageContaining("'length' is at offset 32");
  }

  @Test
  void whatHasTheRightBytesIsAccepted() {
    pass(program, "inBuffer", CLType.of(Right.class));
    pass(program, "inBuffer", CLType.of(Renamed.class));
    pass(program, "inBuffer", CLType.FLOAT);
    pass(program, "body", CLType.of(Body.class));
    pass(program, "body", CLType.of(Regrouped.class));
    pass(program, "padded", CLType.of(Padded.class));
    try (CLKernel kernel = program.createKernel("byValue");
        CLBuffer<int[]> out = clu.createMem(CLType.INT, 1)) {
      queue.launch(kernel, ONE, new Renamed(7, 1), out);
      assertThat(out.read()).containsExactly(7);
    }
  }

  @Test
  void theLayoutFollowsTheOptionsAndTravelsInABinary() {
    CLDevice device = clu.getDevice();
    try (CLProgram wide = clu.createProgram(CLSource.of("test.cl", SOURCE)).build("-DWIDE");
        CLProgram loaded = clu.createProgramFromBinary(device, wide.getBinary(device)).build()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> pass(loaded, "body", CLType.of(Body.class)))
          .withMessageContaining("the record has 'int count', but the struct 'long count'");
    }
  }

  @Test
  void aStructThatCannotBeReadCostsNoOtherItsCheck() {
    String source =
        """
        #define DEFINE(name) typedef struct { int id; float mass; } name;
        DEFINE(Made)
        struct Opaque;
        typedef struct { int id; float mass; } P;
        kernel void made(global Made* p) {}
        kernel void opaque(global struct Opaque* p) {}
        kernel void plain(global P* p) {}
        """;
    try (CLProgram odd = build(source)) {
      pass(odd, "opaque", CLType.of(Longer.class));
      pass(odd, "made", CLType.of(P.class));
      assertThatIllegalArgumentException()
          .isThrownBy(() -> pass(odd, "made", CLType.of(Longer.class)));
      assertThatIllegalArgumentException().isThrownBy(() -> pass(odd, "plain", CLType.of(P.class)));
    }
  }

  @Test
  void aTypeWritesItsOwnTypedef() {
    assertThat(CLType.of(Right.class).toSource())
        .contains("typedef struct {\n  int id;\n  float mass;\n} Right;\n");
    assertThat(CLType.FLOAT.toSource()).isEmpty();
    CLType<Awkward[]> type = CLType.of(Awkward.class);
    String kernel = "kernel void k(global Awkward* a) { a->local_ = a->half_[2].y + a->first.x; }";
    try (CLProgram own = build(CLType.of(V.class).toSource() + type.toSource() + kernel);
        CLKernel k = own.createKernel("k")) {
      assertThat(k.getParameters().get(0).size).isEqualTo(type.getSize());
      pass(own, "k", type);
    }
  }

  private <R extends Record> ThrowableAssertAlternative<IllegalArgumentException> assertRefused(
      String kernel, Class<R> record) {
    return assertThatIllegalArgumentException()
        .isThrownBy(() -> pass(program, kernel, CLType.of(record)));
  }

  private void pass(CLProgram from, String name, CLType<?> type) {
    try (CLKernel kernel = from.createKernel(name);
        CLBuffer<?> buffer = clu.createMem(type, 4)) {
      kernel.setArg(0, buffer);
    }
  }
}
