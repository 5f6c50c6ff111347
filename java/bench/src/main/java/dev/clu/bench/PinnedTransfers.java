package dev.clu.bench;

import static java.util.Objects.requireNonNull;
import static org.lwjgl.opencl.CL10.CL_MAP_READ;
import static org.lwjgl.opencl.CL10.CL_MAP_WRITE;
import static org.lwjgl.opencl.CL10.CL_MEM_ALLOC_HOST_PTR;
import static org.lwjgl.opencl.CL10.clCreateBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueMapBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueUnmapMemObject;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;
import static org.lwjgl.opencl.CL10.clReleaseMemObject;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Blocking transfers of pinned memory. LWJGL adds nothing to these, so on memory of its own it
 * shows the driver's rate.
 */
@SuppressWarnings("NullAway.Init") // JMH calls allocate() first.
public class PinnedTransfers extends Bench {
  /** The size of the memory. */
  @Param("268435456")
  public int bytes;

  private ByteBuffer pinned;
  private ByteBuffer peersPinned;
  private long peersMemory;
  private CLBuffer<byte[]> buffer;
  private long rawBuffer;

  /** For JMH. */
  public PinnedTransfers() {}

  /** Makes the memory and the buffer. */
  @Setup
  public void allocate() {
    pinned = clu.createPinnedMemory(bytes);
    buffer = clu.createMem(CLType.BYTE, bytes);
    rawBuffer = buffer.getHandle();
    peersMemory =
        clCreateBuffer(
            clu.getContext().getHandle(), CL_MEM_ALLOC_HOST_PTR, bytes, (IntBuffer) null);
    peersPinned =
        requireNonNull(
            clEnqueueMapBuffer(
                rawQueue,
                peersMemory,
                true,
                CL_MAP_READ | CL_MAP_WRITE,
                0,
                bytes,
                null,
                null,
                (IntBuffer) null,
                null));
    buffer.read(peersPinned);
  }

  /** Frees LWJGL's memory. */
  @TearDown
  public void free() {
    check(clEnqueueUnmapMemObject(rawQueue, peersMemory, peersPinned, null, null));
    check(clReleaseMemObject(peersMemory));
    buffer.close();
  }

  @Benchmark
  public void writePinnedClu() {
    buffer.write(pinned);
  }

  @Benchmark
  public void writePinnedLwjgl() {
    check(clEnqueueWriteBuffer(rawQueue, rawBuffer, true, 0, peersPinned, null, null));
  }

  @Benchmark
  public void readPinnedClu() {
    buffer.read(pinned);
  }

  @Benchmark
  public void readPinnedLwjgl() {
    check(clEnqueueReadBuffer(rawQueue, rawBuffer, true, 0, peersPinned, null, null));
  }
}
