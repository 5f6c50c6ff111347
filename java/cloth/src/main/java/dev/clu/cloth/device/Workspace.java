package dev.clu.cloth.device;

import dev.clu.CLBuffer;
import dev.clu.CLDevice;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLRange;
import dev.clu.CLSource;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The programs, kernels and buffers of one part of the demo, which are closed together. It borrows
 * its {@link CLU}. Not thread-safe.
 */
public final class Workspace implements AutoCloseable {
  /** Where the build packs the folders of {@code kernels/}. */
  private static final String KERNELS = "/dev/clu/cloth/kernels/";

  // One group shape for every grid, because PoCL compiles a kernel again for each that it meets.
  private static final int GROUP_WIDTH = 32;
  private static final int GROUP_HEIGHT = 4;

  private final CLU clu;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  public Workspace(CLU clu) {
    this.clu = clu;
  }

  public CLDevice device() {
    return clu.getDevice();
  }

  /** Builds a file such as {@code "draw/shade.cl"}, with a macro for each of {@code defines}. */
  public CLProgram build(String file, Map<String, ?> defines) {
    // A cloth that comes to rest makes denormal numbers, which some CPUs take very slowly.
    StringBuilder options = new StringBuilder("-cl-denorms-are-zero");
    new TreeMap<>(defines).forEach((name, value) -> options.append(" -D" + name + "=" + value));
    CLProgram program = clu.createProgram(CLSource.resource(Workspace.class, KERNELS + file));
    closers.push(program::close);
    return program.build(options.toString());
  }

  public CLKernel kernel(CLProgram program, String name) {
    CLKernel kernel = program.createKernel(name);
    closers.push(kernel::close);
    return kernel;
  }

  /** Returns a buffer of zeros. */
  public CLBuffer<float[]> floats(long length) {
    return own(clu.createMem(CLType.FLOAT, length));
  }

  /** Returns a buffer with a copy of {@code values}. */
  public CLBuffer<float[]> floats(float[] values) {
    return own(clu.createMem(values));
  }

  /** Returns a buffer of zeros. */
  public CLBuffer<int[]> ints(long length) {
    return own(clu.createMem(CLType.INT, length));
  }

  private <A> CLBuffer<A> own(CLBuffer<A> buffer) {
    closers.push(buffer::close);
    return buffer;
  }

  /** Queues a kernel. */
  public void launch(CLKernel kernel, CLRange range, @Nullable Object... arguments) {
    clu.getCommandQueue().launch(kernel, range, arguments);
  }

  /** Waits for all that is queued on the {@link CLU}. */
  public void finish() {
    clu.getCommandQueue().finish();
  }

  /** Returns a range of whole groups that covers a grid, and may reach beyond it. */
  public static CLRange covering(int width, int height) {
    return CLRange.of(
            (long) ceilDiv(width, GROUP_WIDTH) * GROUP_WIDTH,
            (long) ceilDiv(height, GROUP_HEIGHT) * GROUP_HEIGHT)
        .local(GROUP_WIDTH, GROUP_HEIGHT);
  }

  /** Divides a positive number, rounding up. */
  public static int ceilDiv(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }

  @Override
  public void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
