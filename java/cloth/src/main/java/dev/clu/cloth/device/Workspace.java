package dev.clu.cloth.device;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The kernels and buffers of one component, which are closed together. It borrows its {@link
 * Device}. Not thread-safe.
 */
public final class Workspace implements AutoCloseable {
  // One group shape for every grid, because PoCL compiles a kernel again for each that it meets.
  private static final int GROUP_WIDTH = 32;
  private static final int GROUP_HEIGHT = 4;

  private final Device device;
  private final CLU clu;
  private final Deque<Runnable> closers = new ArrayDeque<>();

  public Workspace(Device device) {
    this.device = device;
    clu = device.clu();
  }

  /**
   * Has {@code owner} make something that takes over a new workspace. If that fails, the workspace
   * is closed.
   */
  public static <T> T fill(Device device, Function<Workspace, T> owner) {
    Workspace workspace = new Workspace(device);
    try {
      return owner.apply(workspace);
    } catch (RuntimeException | OutOfMemoryError e) {
      workspace.close();
      throw e;
    }
  }

  public Device device() {
    return device;
  }

  /** Returns a kernel of a file such as {@code "draw/shade.cl"}. */
  public CLKernel kernel(String file, String name) {
    return kernel(file, name, Map.of());
  }

  /** Returns a kernel of a file that is built with a macro for each of {@code defines}. */
  public CLKernel kernel(String file, String name, Map<String, ?> defines) {
    CLKernel kernel = device.program(file, defines).createKernel(name);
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

  /** Returns a buffer with a copy of {@code values}. */
  public CLBuffer<int[]> ints(int[] values) {
    return own(clu.createMem(values));
  }

  /** Returns a buffer with a copy of {@code values}, as C structs. */
  public <R extends Record> CLBuffer<R[]> structs(R[] values) {
    return own(clu.createMem(values));
  }

  /** Returns a buffer of zeros. */
  public <A> CLBuffer<A> zeros(CLType<A> type, long length) {
    return own(clu.createMem(type, length));
  }

  private <A> CLBuffer<A> own(CLBuffer<A> buffer) {
    closers.push(buffer::close);
    return buffer;
  }

  /** Has it release something else too when it closes. */
  public void onClose(Runnable closer) {
    closers.push(closer);
  }

  /** Queues a kernel. */
  public void launch(CLKernel kernel, CLRange range, @Nullable Object... arguments) {
    clu.getCommandQueue().launch(kernel, range, arguments);
  }

  /** Queues the copying of a whole buffer to another. */
  public <A> void copy(CLBuffer<A> source, CLBuffer<A> target) {
    clu.getCommandQueue().copyAsync(source, 0, target, 0, source.getLength()).close();
  }

  /** Queues the filling of a whole buffer. */
  public void setAll(CLBuffer<int[]> buffer, int value) {
    clu.getCommandQueue().fillAsync(buffer, 0, buffer.getLength(), new int[] {value}).close();
  }

  /** Waits for all that is queued on the device. */
  public void finish() {
    clu.getCommandQueue().finish();
  }

  /** Returns a range of whole groups that covers a list, and may reach beyond it. */
  public static CLRange covering(int count) {
    return CLRange.of(count).local(GROUP_WIDTH * GROUP_HEIGHT).roundUp();
  }

  /** Returns a range of whole groups that covers a grid, and may reach beyond it. */
  public static CLRange covering(int width, int height) {
    return CLRange.of(width, height).local(GROUP_WIDTH, GROUP_HEIGHT).roundUp();
  }

  /** Divides a number that isn't negative, rounding up. */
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
