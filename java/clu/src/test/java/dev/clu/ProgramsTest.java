package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLParameter.AddressSpace;
import dev.clu.CLProgram.BuildStatus;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Building programs from source, for one device and for two. */
class ProgramsTest extends OnDevice {
  static final String ANSWER = "kernel void answer(global int* out) { *out = ANSWER; }";

  @TempDir Path folder;

  @Test
  void sourcesAreJoinedInOrderAndKeepTheirOwnLines() {
    CLSource first = CLSource.of("first.cl", "#define ANSWER 3 // no newline \\");
    CLProgram program = clu.createProgram(first, CLSource.of("second.cl", ANSWER));
    assertThat(answerOf(program.build().createKernel("answer"))).isEqualTo(3);
    assertThat(program.getSource()).isEqualTo("#define ANSWER 3 // no newline \\\n" + ANSWER);
    assertThatThrownBy(
            () -> clu.createProgram(first, CLSource.of("second.cl", "\nint x = ;")).build())
        .hasMessageStartingWith("second.cl:2:");
    assertThatThrownBy(() -> clu.createProgram()).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void theStatusAndLogFollowTheLatestBuildAndOldKernelsKeepWorking() {
    CLDevice device = clu.getDevice();
    CLProgram program =
        clu.createProgram(CLSource.of("a.cl", "#warning careful\n" + ANSWER + unseenCode()));
    assertThat(program.getBuildStatus(device)).isEqualTo(BuildStatus.NONE);
    assertThatThrownBy(() -> program.createKernel("answer"))
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("a.cl has not been built; call build() first");

    CLKernel old = program.build("-DANSWER=1", (CLDevice[]) null).createKernel("answer");
    assertThat(program.getBuildStatus(device)).isEqualTo(BuildStatus.SUCCESS);
    if (keepsWarnings()) {
      assertThat(program.getBuildLog(device)).contains("a.cl:1:2: warning: careful");
    }

    assertThatThrownBy(program::build).isInstanceOf(CLBuildException.class);
    assertThat(program.getBuildStatus(device)).isEqualTo(BuildStatus.ERROR);
    assertThat(program.getBuildLog(device)).contains("a.cl:2:46: error: ");
    assertThatThrownBy(() -> program.createKernel("answer"))
        .isInstanceOf(IllegalStateException.class);

    assertThat(answerOf(program.build("-D ANSWER=2").createKernel("answer"))).isEqualTo(2);
    program.close();
    assertThat(answerOf(old)).isEqualTo(1);
    assertThatThrownBy(program::getSource).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void anUnknownOptionIsNamed() {
    assertThatThrownBy(() -> clu.createProgram(CLSource.of("s.cl", SAXPY)).build("-cl-nonsense"))
        .isInstanceOf(CLBuildException.class)
        .hasMessageContaining("-cl-nonsense");
  }

  @ParameterizedTest
  @ValueSource(strings = {"-D 'S=\"hi there\"'", "-DS='\"hi there\"'", "-D\"S=\\\"hi there\\\"\""})
  void aMacroKeepsItsSpacesAndQuotes(String option) {
    CLProgram program = clu.createProgram(CLSource.of("a.cl", ANSWER));
    program.build(option + " -DSPACE=' ' -DANSWER=\"sizeof(S) + 100 * (S[2] == SPACE)\"");
    assertThat(answerOf(program.createKernel("answer"))).isEqualTo(109);
  }

  @Test
  void anUnclosedQuoteOrAStrayWordIsNamed() {
    CLProgram program = clu.createProgram(CLSource.of("a.cl", ANSWER));
    assertThatThrownBy(() -> program.build("-w -DANSWER=\"1"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("the build options have an unclosed \" in: -DANSWER=\"1");
    assertThatThrownBy(() -> program.build("-DANSWER=1 + 2"))
        .isInstanceOf(CLException.class)
        .hasMessageContaining("+");
  }

  @Test
  void kernelsAndParametersMayBeNamedLikeBuiltInFunctions() {
    CLProgram built =
        build(
            """
            struct mix { int a; };
            kernel void rotate(global int* dot, int length, struct mix m) { *dot = length + m.a; }
            kernel void step(int min, int _cl_own) {}
            """);
    CLDevice device = clu.getDevice();
    for (CLProgram program :
        List.of(built, clu.createProgramFromBinary(device, built.getBinary(device)))) {
      assertThat(program.createAllKernels())
          .map(CLKernel::getName)
          .containsExactlyInAnyOrder("rotate", "step");
      CLKernel rotate = program.createKernel("rotate");
      CLBuffer<int[]> out = clu.createMem(new int[1]);
      rotate.setArg("dot", out);
      rotate.setArg("length", 3);
      rotate.setArg("m", new int[] {10});
      queue.launch(rotate, ONE);
      assertThat(out.read()).containsExactly(13);
      assertThatThrownBy(() -> rotate.setArg("m", new int[2]))
          .hasMessageStartingWith("rotate(global int* dot, int length, struct mix m): argument 2");
      assertThatThrownBy(() -> program.createKernel("step").setArg("_cl_own", 0.5f))
          .hasMessageContaining("argument 1");
    }
  }

  @Test
  void twoKernelsOfOneNameHaveTheirOwnArguments() {
    CLProgram program = build(SAXPY);
    CLKernel first = program.createKernel("saxpy");
    CLKernel second = program.createKernel("saxpy");
    CLBuffer<float[]> one = clu.createMem(new float[] {1});
    CLBuffer<float[]> sum = clu.createMem(new float[1]);
    CLU.setKernelArgs(first, 1f, one, sum);
    CLU.setKernelArgs(second, 10f, one, sum);
    queue.launch(first, ONE);
    first.close();
    queue.launch(second, ONE);
    assertThat(sum.read()).containsExactly(11);
  }

  @Test
  void aKernelWithNoParametersRuns() {
    CLProgram program = build(SAXPY + "kernel void nothing() {}");
    queue.launch(program.createKernel("nothing"), ONE);
    CLBuffer<float[]> y = clu.createMem(new float[] {1});
    queue.launch(program.createKernel("saxpy"), ONE, 2f, y, y);
    assertThat(y.read()).containsExactly(3);
  }

  @Test
  void allKernelsDescribeThemselves() {
    List<CLKernel> kernels =
        build(SAXPY + "kernel void other(local int* t, constant int* c) {}").createAllKernels();
    assertThat(kernels).map(CLKernel::getName).containsExactlyInAnyOrder("saxpy", "other");
    assertThat(kernels)
        .flatMap(CLKernel::getParameters)
        .map(p -> p.getAddressSpace() + " " + p.getTypeName() + " " + p.getName())
        .contains(
            AddressSpace.PRIVATE + " float a",
            "GLOBAL float* y",
            "LOCAL int* t",
            "CONSTANT int* c");
    CLKernel kernel = kernels.get(0);
    assertThat(kernel.getMaxWorkGroupSize())
        .isBetween(
            kernel.getPreferredWorkGroupSizeMultiple(clu.getDevice()),
            clu.getDevice().getMaxWorkGroupSize());
    assertThat(kernel.getRequiredWorkGroupSize()).isEmpty();
  }

  /** Builds for each part of a context of two devices. */
  static final class TwoDevices {
    public static void main(String[] args) {
      List<CLDevice> both = CLDevice.find(POCL).getPlatform().getDevices();
      CLDevice second = both.get(1);
      try (CLU clu = CLU.open(second, both.get(0))) {
        CLProgram program = clu.createProgram(CLSource.of("a.cl", ANSWER));
        assertThat(program.getDevices()).containsExactlyInAnyOrderElementsOf(both);
        for (int pass = 0; pass < 2; pass++) {
          assertThat(answer(clu, program.build("-DANSWER=1"))).isEqualTo(1);
          assertThat(both).map(program::getBuildStatus).containsOnly(BuildStatus.SUCCESS);
        }

        assertThat(answer(clu, program.build("-DANSWER=2", second))).isEqualTo(2);
        assertThat(both)
            .map(program::getBuildStatus)
            .containsExactly(BuildStatus.NONE, BuildStatus.SUCCESS);
        ByteBuffer binary = program.getBinary(second);
        assertThat(answer(clu, clu.createProgramFromBinary(second, binary))).isEqualTo(2);
        assertThatThrownBy(() -> program.getBinary(both.get(0)))
            .isInstanceOf(IllegalArgumentException.class);

        program.build("-DANSWER=3", both.get(0));
        assertThat(program.getBinary(both.get(0)).remaining()).isPositive();
        assertThatThrownBy(() -> answer(clu, program))
            .hasMessage("a.cl has not been built for " + second);

        assertThatThrownBy(program::build)
            .isInstanceOfSatisfying(
                CLBuildException.class,
                e ->
                    both.forEach(
                        device ->
                            assertThat(e.getLog()).contains(device + ":\na.cl:1:46: error: ")));
      }
      try (CLU one = CLU.open(second)) {
        assertThatThrownBy(() -> one.createProgram(CLSource.of("a", "")).build("", both.get(0)))
            .isInstanceOf(IllegalArgumentException.class);
      }
      System.out.println("done");
    }

    static int answer(CLU clu, CLProgram program) {
      CLBuffer<int[]> out = clu.createMem(new int[1]);
      clu.getCommandQueue().launch(program.createKernel("answer"), ONE, out);
      return out.read()[0];
    }
  }

  @Test
  void aContextOfTwoDevicesBuildsForEitherOrBoth() throws Exception {
    assumeTrue(
        CLPlatform.all().stream().anyMatch(platform -> platform.getName().equals(POCL)),
        "only PoCL can offer two devices on any machine");
    for (String cache : List.of("off", "on")) {
      ChildJvm child =
          new ChildJvm(folder, TwoDevices.class)
              .env("POCL_DEVICES", "pthread basic")
              .env("CLU_CACHE", cache);
      assertThat(child.run().succeeded()).endsWith("done");
    }
  }

  /** Asks for kernels of one text from many threads, in a process with no other programs. */
  static final class OneCompile {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      List<CLKernel> kernels = new CopyOnWriteArrayList<>();
      Threads.run(
          8,
          i ->
              kernels.add(
                  clu.createKernelFromString(
                      SAXPY + "kernel void b(int n) {}", "p", i % 2 == 0 ? "saxpy" : "b")));
      assertThat(CLQuery.liveObjects()).containsEntry("program", 1L).containsEntry("kernel", 8L);
      kernels.forEach(CLKernel::close);
      clu.createKernelFromString(SAXPY + "kernel void b(int n) {}", "p", "b").close();
      assertThat(CLQuery.liveObjects()).containsEntry("program", 1L).containsEntry("kernel", 0L);
      clu.close();
      assertThat(CLQuery.liveObjects()).containsEntry("program", 0L);
    }
  }

  @Test
  void aTextIsCompiledOnceAndItsBuildOutlivesItsKernelsButNotItsClu() throws Exception {
    assertThat(
            new ChildJvm(folder, OneCompile.class)
                .logging()
                .env("CLU_CACHE", "on")
                .run()
                .succeeded())
        .isEqualTo("p was not in the cache");
  }

  /** Makes and closes a kernel of each of forty texts. */
  static final class ManyTexts {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      for (int i = 0; i < 40; i++) {
        clu.createKernelFromString("kernel void k(int n) {} // " + i, "p", "k").close();
      }
      System.out.println(CLQuery.liveObjects().get("program"));
    }
  }

  @Test
  void onlySoManyBuildsAreKept() throws Exception {
    assertThat(new ChildJvm(folder, ManyTexts.class).onlyFake("good").run().succeeded())
        .isEqualTo("32");
  }

  @Test
  void otherSourceUnderTheSameNameGivesTheNewCode() {
    CLKernel one = clu.createKernelFromString("#define ANSWER 1\n" + ANSWER, "same", "answer");
    CLKernel two = clu.createKernelFromString("#define ANSWER 2\n" + ANSWER, "same", "answer");
    assertThat(List.of(answerOf(one), answerOf(two))).containsExactly(1, 2);
  }
}
