package dev.clu.bench;

import static org.lwjgl.opencl.CL10.clEnqueueReadBuffer;
import static org.lwjgl.opencl.CL10.clEnqueueWriteBuffer;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Blocking transfers of pinned memory. LWJGL adds nothing to these, so it shows the driver's rate.
 */
@SuppressWarnings("NullAway.Init") // JMH calls allocate() first.
public class PinnedTransfers extends Bench {
  /** The size of the memory. */
  @Param("268435456")
  public int bytes;

  private ByteBuffer pinned;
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
  }

  @Benchmark
  public void writePinnedClu() {
    buffer.write(pinned);
  }

  @Benchmark
  public void writePinnedLwjgl() {
    check(clEnqueueWriteBuffer(rawQueue, rawBuffer, true, 0, pinned, null, null));
  }

  @Benchmark
  public void readPinnedClu() {
    buffer.read(pinned);
  }

  @Benchmark
  public void readPinnedLwjgl() {
    check(clEnqueueReadBuffer(rawQueue, rawBuffer, true, 0, pinned, null, null));
  }
}
