package dev.clu.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.lwjgl.opencl.CL10.CL_MEM_COPY_HOST_PTR;
import static org.lwjgl.opencl.CL10.CL_PROGRAM_CONTEXT;
import static org.lwjgl.opencl.CL10.CL_QUEUE_DEVICE;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clGetCommandQueueInfo;
import static org.lwjgl.opencl.CL10.clGetProgramInfo;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;
import static org.lwjgl.opencl.CL10.clSetKernelArg1i;
import static org.lwjgl.opencl.CL10.clSetKernelArg1p;
import static org.lwjgl.opencl.CL10.clWaitForEvents;

import dev.clu.CLBuffer;
import dev.clu.CLCommandQueue;
import dev.clu.CLEvent;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLRange;
import dev.clu.CLSource;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.lwjgl.BufferUtils;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.Configuration;

/** LWJGL at work on CLU's objects, and CLU on LWJGL's. */
class LwjglInteropTest {
  private final CLU clu = CLU.open();
  private final CLCommandQueue queue = clu.getCommandQueue();
  private final CLProgram program =
      clu.createProgram(
              CLSource.of(
                  "add.cl", "kernel void add(global int* x, int n) { x[get_global_id(0)] += n; }"))
          .build();
  private final CLKernel add = program.createKernel("add");

  @BeforeAll
  static void useTheSameLoader() {
    Configuration.OPENCL_LIBRARY_NAME.set(System.getenv("OPENCL_DYLIB_PATH"));
  }

  @AfterEach
  void close() {
    clu.close();
  }

  @Test
  void lwjglWaitsForClusEventsAndReadsItsBuffers() {
    CLBuffer<int[]> x = clu.createMem(new int[2]);
    CLEvent written = queue.writeAsync(x, new int[] {1, 2});
    written.await();
    CLEvent added = queue.launchAsync(add, CLRange.of(2), List.of(written), x, 10);
    queue.finish();
    assertThat(clWaitForEvents(written.getHandle())).isZero();
    assertThat(clWaitForEvents(added.getHandle())).isZero();
    int[] result = new int[2];
    assertThat(clEnqueueReadBuffer(queue.getHandle(), x.getHandle(), true, 0, result, null, null))
        .isZero();
    assertThat(result).containsExactly(11, 12);
  }

  @Test
  void theHandlesAreThoseThatTheDriverKnows() {
    PointerBuffer answer = BufferUtils.createPointerBuffer(1);
    clGetCommandQueueInfo(queue.getHandle(), CL_QUEUE_DEVICE, answer, null);
    assertThat(answer.get(0)).isEqualTo(clu.getDevice().getHandle());
    clGetProgramInfo(program.getHandle(), CL_PROGRAM_CONTEXT, answer, null);
    assertThat(answer.get(0)).isEqualTo(clu.getContext().getHandle());
    assertThat(clu.getDevice().getInfoLong(0x1031))
        .isEqualTo(clu.getDevice().getPlatform().getHandle());
  }

  @Test
  void aWrappedBufferOutlivesItsMakersReference() {
    long raw =
        clCreateBuffer(
            clu.getContext().getHandle(), CL_MEM_COPY_HOST_PTR, new int[] {1, 2, 3}, (int[]) null);
    CLBuffer<int[]> wrapped = clu.wrapMem(raw, CLType.INT);
    assertThatThrownBy(() -> clu.wrapMem(raw, CLType.LONG))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("12 bytes");
    try (CLU other = CLU.open()) {
      assertThatThrownBy(() -> other.wrapMem(raw, CLType.INT))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("this context");
    }
    assertThatThrownBy(() -> clu.wrapMem(0, CLType.INT))
        .isInstanceOf(IllegalArgumentException.class);
    clReleaseMemObject(raw);
    queue.launch(add, CLRange.of(3), wrapped, 1);
    assertThat(wrapped.read()).containsExactly(2, 3, 4);
  }

  @Test
  void aKernelWhoseHandleWasTakenStopsSkippingUnchangedArguments() {
    CLBuffer<int[]> x = clu.createMem(new int[1]);
    clSetKernelArg1p(add.getHandle(), 0, x.getHandle());
    add.setArg("n", 1);
    queue.launch(add, CLRange.of(1));
    clSetKernelArg1i(add.getHandle(), 1, 100);
    queue.launch(add, CLRange.of(1), x, 1);
    assertThat(x.read()).containsExactly(2);
  }
}
