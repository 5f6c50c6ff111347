package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.internal.Handle;
import dev.clu.internal.PackedArguments;
import java.lang.reflect.Method;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Ranges, local memory, and kernels that threads share. */
class LaunchTest extends OnDevice {
  private CLProgram program;

  @BeforeAll
  void buildKernels() {
    program =
        build(
            """
            kernel void last(global int* out) {
              for (int d = 0; d < 3; d++) {
                atomic_max(out + d, (int) get_global_id(d));
                atomic_max(out + 3 + d, (int) get_local_size(d));
              }
            }
            kernel void reverse(global int* x, local int* scratch) {
              size_t i = get_local_id(0);
              scratch[i] = x[get_global_id(0)];
              barrier(CLK_LOCAL_MEM_FENCE);
              x[get_global_id(0)] = scratch[get_local_size(0) - 1 - i];
            }
            __attribute__((reqd_work_group_size(4, 1, 1)))
            kernel void fixed(global int* out) { *out = get_local_size(0); }
            kernel void add(int amount, global int* total) { *total += amount; }
            """);
  }

  @Test
  void sizesOffsetsAndGroupsReachTheKernel() {
    CLBuffer<int[]> out = clu.createMem(CLType.INT, 6);
    queue.launch(
        program.createKernel("last"), CLRange.of(4, 6, 2).local(2, 3, 1).offset(10, 20, 30), out);
    assertThat(out.read()).containsExactly(13, 25, 31, 2, 3, 1);
  }

  @Test
  void argumentsStaySetAndCanBeChangedOneAtATime() {
    CLKernel add = program.createKernel("add");
    CLBuffer<int[]> total = clu.createMem(new int[1]);
    queue.launch(add, ONE, 1, total);
    queue.launch(add, ONE);
    add.setArg("amount", 10);
    queue.launch(add, ONE);
    queue.launch(add, CLRange.of(5, 0));
    assertThat(total.read()).containsExactly(12);
  }

  @Test
  void aPanicInTheNativeLibraryIsAnException() throws ReflectiveOperationException {
    PackedArguments packed = new PackedArguments();
    packed.addLocal(8, false);
    // The header now says that the count has one byte, which the native library can't read.
    packed.array()[Integer.BYTES] = 1;
    Method apply =
        Arguments.class.getDeclaredMethod(
            "apply", Handle.class, long.class, byte[].class, int.class);
    apply.setAccessible(true);
    assertThatThrownBy(() -> apply.invoke(null, saxpy().handle, 0, packed.array(), packed.size()))
        .cause()
        .isInstanceOf(CLException.class)
        .hasMessageContaining("CLU has a bug");
    assertThat(Saxpy.run(clu)).containsExactly(12, 24);
  }

  @Test
  void anUnsetArgumentIsNamed() {
    CLKernel add = program.createKernel("add");
    add.setArg(0, 1);
    assertThatThrownBy(() -> queue.launch(add, ONE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageEndingWith("argument 1 'total' has not been set");
  }

  @Test
  void localMemoryPerWorkItemFollowsEachLaunch() {
    CLKernel reverse = program.createKernel("reverse");
    CLBuffer<int[]> x = clu.createMem(new int[] {1, 2, 3, 4});
    queue.launch(reverse, CLRange.of(4).local(2), x, CLLocal.perWorkItem(4));
    assertThat(x.read()).containsExactly(2, 1, 4, 3);
    queue.launch(reverse, CLRange.of(4).local(4));
    assertThat(x.read()).containsExactly(3, 4, 1, 2);
    assertThatThrownBy(() -> queue.launch(reverse, CLRange.of(4)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("needs .local(...)");
  }

  @Test
  void tooMuchLocalMemoryIsRefusedWithTheNumbers() {
    long limit = clu.getDevice().getLocalMemorySize();
    CLBuffer<int[]> x = clu.createMem(new int[4]);
    for (CLLocal local :
        new CLLocal[] {
          CLLocal.bytes(limit + 1),
          CLLocal.bytes(Long.MAX_VALUE),
          CLLocal.perWorkItem(Long.MAX_VALUE)
        }) {
      assertThatThrownBy(
              () -> queue.launch(program.createKernel("reverse"), CLRange.of(4).local(4), x, local))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("bytes of local memory", "has " + limit);
    }
  }

  @Test
  void impossibleRangesAreRefusedWithTheNumbers() {
    CLKernel last = program.createKernel("last");
    last.setArg(0, clu.createMem(CLType.INT, 6));
    long limit = clu.getDevice().getMaxWorkGroupSize();
    assertThatThrownBy(() -> queue.launch(last, CLRange.of(100).local(16)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(
            "can't launch last", "local size 16 doesn't divide global size 100", "112");
    assertThatThrownBy(() -> queue.launch(last, CLRange.of(limit, 2).local(limit, 2)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(2 * limit + " work-items", "allows " + limit);
    assertThatThrownBy(() -> queue.launch(last, CLRange.of(1L << 40, 1L << 40)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("can count");
    assertThatThrownBy(() -> queue.launch(last, CLRange.of(2).offset(Long.MAX_VALUE)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("can count");
  }

  @Test
  void aRangeRoundsUpToWholeGroups() {
    assertThat(CLRange.of(17, 32, 0).local(16, 16, 2).offset(1, 2, 3).roundUp())
        .isEqualTo(CLRange.of(32, 32, 0).local(16, 16, 2).offset(1, 2, 3));
    assertThatThrownBy(CLRange.of(7)::roundUp)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("local(...)");
    assertThatThrownBy(CLRange.of(Long.MAX_VALUE).local(2)::roundUp)
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void localSizesAndRectanglesAreValues() {
    assertThat(CLLocal.of(CLType.INT, 2))
        .isEqualTo(CLLocal.bytes(8))
        .hasSameHashCodeAs(CLLocal.bytes(8))
        .isNotEqualTo(CLLocal.perWorkItem(8));
    assertThat(CLRect.of(2, 3).in(2))
        .isEqualTo(CLRect.of(2, 3, 1))
        .hasSameHashCodeAs(CLRect.of(2, 3, 1))
        .isNotEqualTo(CLRect.of(2, 3).at(0, 1))
        .isNotEqualTo(CLRect.of(2, 3).in(4));
  }

  @Test
  void malformedRangesAreRefusedAtOnce() {
    assertThatThrownBy(() -> CLRange.of(-1)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> CLRange.of(4).local(0)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> CLRange.of(4).offset(-1)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> CLRange.of(4, 4).local(2))
        .hasMessage("CLRange.of(4, 4) needs one local size for each dimension, but got [2]");
  }

  @Test
  void aRequiredGroupSizeIsAppliedAndEnforced() {
    CLKernel fixed = program.createKernel("fixed");
    CLBuffer<int[]> out = clu.createMem(new int[1]);
    queue.launch(fixed, CLRange.of(4), out);
    assertThat(out.read()).containsExactly(4);
    assertThat(fixed.getRequiredWorkGroupSize()).containsExactly(4, 1, 1);
    assertThatThrownBy(() -> queue.launch(fixed, CLRange.of(8).local(8)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("reqd_work_group_size(4, 1, 1)");
  }

  @Test
  void threadsThatShareAKernelEachGetTheirOwnResult() {
    CLKernel add = program.createKernel("add");
    Threads.run(
        4,
        thread -> {
          CLBuffer<int[]> total = clu.createMem(new int[1]);
          IntStream.range(0, 3000).forEach(i -> queue.launch(add, ONE, thread + 1, total));
          assertThat(total.read()).containsExactly(3000 * (thread + 1));
        });
  }
}
