package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import org.junit.jupiter.api.Test;

/** Compiling and linking in separate steps. */
class LinkingTest extends OnDevice {
  private static final String CALLER =
      "int add(int x); kernel void answer(global int* out) { *out = add(40); }";
  private static final String ADD = "int add(int x) { return x + STEP; }";

  record Swapped(float mass, int id) {}

  record Particle(int id, float mass) {}

  private CLObjectCode compile(String name, String source, String options) {
    try (CLProgram program = clu.createProgram(CLSource.of(name, source))) {
      return program.compile(options);
    }
  }

  private CLObjectCode caller() {
    return compile("caller.cl", CALLER, "");
  }

  private CLObjectCode adder(int step) {
    return compile("add.cl", ADD, "-D STEP=" + step);
  }

  private int answerOf(CLObjectCode... parts) {
    try (CLProgram program = CLProgram.link(parts)) {
      return answerOf(program.createKernel("answer"));
    }
  }

  @Test
  void aKernelCallsTheFunctionThatItIsLinkedWith() {
    CLObjectCode caller = caller();
    assertThat(answerOf(caller, adder(2))).isEqualTo(42);
    assertThat(answerOf(adder(3), caller)).isEqualTo(43);
  }

  @Test
  void aProgramOutlivesItsParts() {
    CLProgram program;
    try (CLObjectCode caller = caller();
        CLObjectCode adder = adder(2);
        CLObjectCode library = CLObjectCode.library(adder)) {
      // A part that comes twice, here through a library, counts once.
      program = CLProgram.link(caller, library, adder);
    }
    assertThat(answerOf(program.build().createKernel("answer"))).isEqualTo(42);
  }

  @Test
  void storedLibrariesAndProgramsLoadAgain() {
    CLDevice device = clu.getDevice();
    ByteBuffer library = CLObjectCode.library(adder(2)).getBinary(device);
    CLObjectCode loaded = clu.createProgramFromBinary(device, library).compile();
    ByteBuffer linked = CLProgram.link(caller(), loaded).getBinary(device);
    CLProgram program = clu.createProgramFromBinary(device, linked);
    assertThat(answerOf(program.createKernel("answer"))).isEqualTo(42);
    assertThatIllegalArgumentException()
        .isThrownBy(program::compile)
        .withMessage("the binary is not object code or a library, so it can't be linked");
  }

  @Test
  void eachKernelIsCheckedWithTheTypesOfItsOwnSource() {
    String first =
        """
        typedef struct { int id; float mass; } P;
        typedef float real;
        int add(int x);
        kernel void weigh(global P* p, real by) { p->mass *= by; p->id = add(p->id); }\
        """;
    String second = "typedef int real; kernel void count(real by) {}";
    CLObjectCode library = CLObjectCode.library(compile("first.cl", first, ""), adder(2));
    CLProgram program = CLProgram.link(compile("second.cl", second, ""), library);
    CLKernel weigh = program.createKernel("weigh");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> weigh.setArg("p", clu.createMem(CLType.of(Swapped.class), 1)))
        .withMessageContaining("'mass' is at offset 0 in the record and 4 in the struct");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> program.createKernel("count").setArg("by", 1.5f))
        .withMessageEndingWith("round it to an integer");
    CLBuffer<Particle[]> particles = clu.createMem(new Particle[] {new Particle(1, 3)});
    queue.launch(weigh, ONE, particles, 2);
    assertThat(particles.read()).containsExactly(new Particle(3, 6));
  }

  @Test
  void errorsNameTheLineOrTheParts() {
    assertThatThrownBy(() -> compile("broken.cl", "\nint f() { return x; }", ""))
        .isInstanceOf(CLBuildException.class)
        .hasMessageStartingWith("broken.cl:2");
    CLObjectCode caller = caller();
    assertThatThrownBy(() -> CLProgram.link(caller))
        .isInstanceOf(CLBuildException.class)
        .hasMessageStartingWith("linking caller.cl failed with CL_LINK_PROGRAM_FAILURE");
    assertThatThrownBy(() -> CLProgram.link(caller, adder(2), adder(3)))
        .isInstanceOf(CLBuildException.class)
        .hasMessageStartingWith("linking caller.cl + add.cl + add.cl failed");
  }

  @Test
  void partsThatCannotBeLinkedAreRefused() {
    assertThatIllegalArgumentException().isThrownBy(CLProgram::link);
    assertThatIllegalArgumentException().isThrownBy(CLObjectCode::library);
    CLObjectCode caller = caller();
    try (CLU other = CLU.open()) {
      CLObjectCode foreign = other.createProgram(CLSource.of("add.cl", ADD)).compile("-DSTEP=2");
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CLProgram.link(caller, foreign))
          .withMessage("caller.cl and add.cl belong to different contexts");
    }
    assertThatIllegalStateException().isThrownBy(CLProgram.link(caller, adder(2))::compile);
    caller.close();
    assertThatIllegalStateException()
        .isThrownBy(() -> CLProgram.link(caller))
        .withMessage("the object code has been closed");
  }
}
