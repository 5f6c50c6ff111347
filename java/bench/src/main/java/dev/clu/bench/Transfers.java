package dev.clu.bench;

import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;

import dev.clu.CLBuffer;
import java.util.Arrays;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_mem;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/** Blocking transfers of a {@code float[]}. */
@SuppressWarnings("NullAway.Init") // JMH calls allocate() first.
public class Transfers extends Bench {
  /** The size of the array. */
  @Param({"64", "4096", "65536", "1048576", "16777216", "268435456"})
  public int bytes;

  private float[] array;
  private CLBuffer<float[]> buffer;
  private long rawBuffer;
  private cl_mem joclBuffer;
  private Pointer toArray;

  /** For JMH. */
  public Transfers() {}

  /** Makes the array and the buffer. */
  @Setup
  public void allocate() {
    array = new float[bytes / Float.BYTES];
    Arrays.fill(array, 1.5f);
    buffer = clu.createMem(array);
    rawBuffer = buffer.getHandle();
    joclBuffer = forJocl(new cl_mem(), rawBuffer);
    toArray = Pointer.to(array);
  }

  /** Frees the buffer. */
  @TearDown
  public void free() {
    buffer.close();
  }

  @Benchmark
  public void writeClu() {
    buffer.write(array);
  }

  @Benchmark
  public void writeLwjgl() {
    check(clEnqueueWriteBuffer(rawQueue, rawBuffer, true, 0, array, null, null));
  }

  @Benchmark
  public void writeJocl() {
    check(CL.clEnqueueWriteBuffer(joclQueue, joclBuffer, true, 0, bytes, toArray, 0, null, null));
  }

  @Benchmark
  public void readClu() {
    buffer.read(array);
  }

  @Benchmark
  public void readLwjgl() {
    check(clEnqueueReadBuffer(rawQueue, rawBuffer, true, 0, array, null, null));
  }

  @Benchmark
  public void readJocl() {
    check(CL.clEnqueueReadBuffer(joclQueue, joclBuffer, true, 0, bytes, toArray, 0, null, null));
  }
}
