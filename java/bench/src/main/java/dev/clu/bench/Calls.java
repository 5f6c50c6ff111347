package dev.clu.bench;

import static org.lwjgl.opencl.CL10.clFinish;
import static org.lwjgl.opencl.CL10.nclEnqueueNDRangeKernel;
import static org.lwjgl.opencl.CL10.nclSetKernelArg;
import static org.lwjgl.system.MemoryUtil.memPutFloat;
import static org.lwjgl.system.MemoryUtil.memPutInt;
import static org.lwjgl.system.MemoryUtil.memPutLong;
import static org.lwjgl.system.MemoryUtil.nmemAlloc;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLSource;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/**
 * Benchmarks of setting kernel arguments (four buffers and four numbers) and of small launches.
 * LWJGL and JOCL reuse their argument memory, and LWJGL uses its unchecked calls.
 */
public class Calls extends Bench {
  private static final String SOURCE =
      """
      kernel void k(global float* a, global float* b, global float* c, global float* d,
                    int i, int j, float x, float y) {
        a[get_global_id(0)] = x;
      }
      """;
  private static final int SIZE = 64;
  private static final int STREAM = 500;

  /** The kernel as a method. */
  interface Bound {
    void k(
        CLRange range,
        CLBuffer<?> a,
        CLBuffer<?> b,
        CLBuffer<?> c,
        CLBuffer<?> d,
        int i,
        int j,
        float x,
        float y);
  }

  private final Bound bound =
      clu.createProgram(CLSource.of("k.cl", SOURCE)).build().bind(Bound.class);
  private final CLKernel kernel = clu.createKernelFromString(SOURCE, "k.cl", "k");
  private final CLKernel peersKernel = clu.createKernelFromString(SOURCE, "k.cl", "k");
  private final CLBuffer<?>[] buffers =
      Stream.generate(() -> clu.createMem(CLType.FLOAT, SIZE)).limit(8).toArray(CLBuffer<?>[]::new);
  private final CLRange range = CLRange.of(SIZE);

  private final long rawKernel = peersKernel.getHandle();
  private final long[] rawBuffers = Arrays.stream(buffers).mapToLong(CLBuffer::getHandle).toArray();
  private final long scratch = nmemAlloc(Long.BYTES);
  private final long rawSize = nmemAlloc(Long.BYTES);

  private final cl_kernel joclKernel = forJocl(new cl_kernel(), rawKernel);
  private final Pointer[] joclBuffers =
      Arrays.stream(rawBuffers)
          .mapToObj(raw -> Pointer.to(forJocl(new cl_mem(), raw)))
          .toArray(Pointer[]::new);
  private final int[] oneInt = new int[1];
  private final float[] oneFloat = new float[1];
  private final Pointer toInt = Pointer.to(oneInt);
  private final Pointer toFloat = Pointer.to(oneFloat);
  private final long[] joclSize = {SIZE};

  private int counter;

  /** For JMH. */
  public Calls() {
    memPutLong(rawSize, SIZE);
    setClu(0, 0);
    setLwjgl(0, 0);
  }

  /**
   * Sets all eight arguments. The first seven change when {@code all} does, and the eighth when
   * {@code last} does.
   */
  private void setClu(int all, int last) {
    int b = all & 1;
    CLU.setKernelArgs(
        kernel,
        buffers[b],
        buffers[2 + b],
        buffers[4 + b],
        buffers[6 + b],
        all,
        -all,
        (float) all,
        (float) last);
  }

  private void setLwjgl(int all, int last) {
    for (int i = 0; i < 4; i++) {
      memPutLong(scratch, rawBuffers[2 * i + (all & 1)]);
      check(nclSetKernelArg(rawKernel, i, Long.BYTES, scratch));
    }
    for (int i = 0; i < 2; i++) {
      memPutInt(scratch, i == 0 ? all : -all);
      check(nclSetKernelArg(rawKernel, 4 + i, Integer.BYTES, scratch));
      memPutFloat(scratch, i == 0 ? (float) all : (float) last);
      check(nclSetKernelArg(rawKernel, 6 + i, Float.BYTES, scratch));
    }
  }

  private void setJocl(int all, int last) {
    for (int i = 0; i < 4; i++) {
      check(CL.clSetKernelArg(joclKernel, i, Long.BYTES, joclBuffers[2 * i + (all & 1)]));
    }
    for (int i = 0; i < 2; i++) {
      oneInt[0] = i == 0 ? all : -all;
      check(CL.clSetKernelArg(joclKernel, 4 + i, Integer.BYTES, toInt));
      oneFloat[0] = i == 0 ? (float) all : (float) last;
      check(CL.clSetKernelArg(joclKernel, 6 + i, Float.BYTES, toFloat));
    }
  }

  /** Advances the counter, which wraps around while a float can still hold it exactly. */
  private int next() {
    counter = (counter + 1) & 0xFFFFF;
    return counter;
  }

  private void launchClu(int count) {
    for (int i = 0; i < count; i++) {
      queue.launch(kernel, range);
    }
    queue.finish();
  }

  private void launchLwjgl(int count) {
    for (int i = 0; i < count; i++) {
      check(nclEnqueueNDRangeKernel(rawQueue, rawKernel, 1, 0, rawSize, 0, 0, 0, 0));
    }
    check(clFinish(rawQueue));
  }

  private void launchJocl(int count) {
    for (int i = 0; i < count; i++) {
      check(
          CL.clEnqueueNDRangeKernel(joclQueue, joclKernel, 1, null, joclSize, null, 0, null, null));
    }
    check(CL.clFinish(joclQueue));
  }

  @Benchmark
  public void setAllChangedClu() {
    setClu(next(), counter);
  }

  @Benchmark
  public void setAllChangedLwjgl() {
    setLwjgl(next(), counter);
  }

  @Benchmark
  public void setAllChangedJocl() {
    setJocl(next(), counter);
  }

  @Benchmark
  public void setOneChangedClu() {
    setClu(0, next());
  }

  @Benchmark
  public void setOneChangedLwjgl() {
    setLwjgl(0, next());
  }

  @Benchmark
  public void setOneChangedJocl() {
    setJocl(0, next());
  }

  @Benchmark
  @OperationsPerInvocation(STREAM)
  public void launchStreamClu() {
    launchClu(STREAM);
  }

  @Benchmark
  @OperationsPerInvocation(STREAM)
  public void launchStreamLwjgl() {
    launchLwjgl(STREAM);
  }

  @Benchmark
  @OperationsPerInvocation(STREAM)
  public void launchStreamJocl() {
    launchJocl(STREAM);
  }

  @Benchmark
  @OperationsPerInvocation(STREAM)
  public void launchWithArgumentsClu() {
    for (int i = 0; i < STREAM; i++) {
      queue.launch(kernel, range, buffers[0], buffers[2], buffers[4], buffers[6], i, -i, 1f, 2f);
    }
    queue.finish();
  }

  @Benchmark
  @OperationsPerInvocation(STREAM)
  public void launchWithArgumentsBoundClu() {
    for (int i = 0; i < STREAM; i++) {
      bound.k(range, buffers[0], buffers[2], buffers[4], buffers[6], i, -i, 1f, 2f);
    }
    queue.finish();
  }

  @Benchmark
  public void launchAndFinishClu() {
    launchClu(1);
  }

  @Benchmark
  public void launchAndFinishLwjgl() {
    launchLwjgl(1);
  }

  @Benchmark
  public void launchAndFinishJocl() {
    launchJocl(1);
  }
}
