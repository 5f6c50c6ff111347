package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLDiagnostics;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLU;
import org.jspecify.annotations.Nullable;

/** Sets scratch to zeros, with a kernel where the driver's own fill would wait for other queues. */
final class Eraser implements AutoCloseable {
  /** It sets a multiple of this many bytes. */
  static final int STEP = 16;

  private static final byte[] ZEROS = new byte[STEP];
  private static final long MAX_ITEMS = 1 << 20;

  private final CLU clu;
  private final boolean usesKernel;
  private @Nullable CLKernel kernel;

  Eraser(CLU clu) {
    this.clu = clu;
    usesKernel = clu.getDevice().hasQuirk("serial-fills");
  }

  /** Queues the setting of a buffer's first {@code steps}. */
  void erase(CLBuffer<byte[]> buffer, long steps) {
    if (usesKernel) {
      CLRange range = CLRange.of(Math.min(MAX_ITEMS, 256 * Numbers.ceilDiv(steps, 256)));
      clu.getCommandQueue().launch(kernel(), range, buffer, steps);
    } else {
      clu.getCommandQueue().fillAsync(buffer, 0, steps * STEP, ZEROS).close();
    }
  }

  private synchronized CLKernel kernel() {
    if (kernel == null) {
      String source = new Source().include("clear.cl").toString();
      kernel = CLDiagnostics.allowLeak(clu.createKernelFromString(source, "clear.cl", "clear"));
    }
    return kernel;
  }

  @Override
  public synchronized void close() {
    if (kernel != null) {
      kernel.close();
    }
  }
}
