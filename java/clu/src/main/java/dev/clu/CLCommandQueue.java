package dev.clu;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import org.jspecify.annotations.Nullable;

/** Work for one device, which runs in the order that it was queued. */
@SuppressWarnings("exports") // Users need not have JSpecify; see module-info.java.
public final class CLCommandQueue implements AutoCloseable {
  final Handle handle;
  private final CLContext context;
  private final CLDevice device;
  private final boolean isBorrowed;

  CLCommandQueue(CLContext context, CLDevice device, boolean isBorrowed) {
    handle = new Handle(this, create(context.handle.id, device.id, CLU.PROFILING));
    this.context = context;
    this.device = device;
    this.isBorrowed = isBorrowed;
  }

  /** Returns the context that it belongs to. */
  public CLContext getContext() {
    return context;
  }

  /** Returns the device that runs its work. */
  public CLDevice getDevice() {
    return device;
  }

  /**
   * Queues {@code kernel} over {@code range}, and returns without waiting for it unless the device
   * has fallen thousands of launches behind. An empty range does nothing.
   *
   * <p>Setting the arguments and launching is one atomic step, so threads can share a kernel.
   *
   * @param args as for {@link CLU#setKernelArgs}. They stay set; with none, the last set are used.
   * @throws IllegalArgumentException if an argument doesn't suit its parameter, or the range or the
   *     local memory passes a limit
   * @throws IllegalStateException if an argument was never set, or has been closed
   */
  public void launch(CLKernel kernel, CLRange range, @Nullable Object @Nullable ... args) {
    requireNonNull(range, "range");
    @Nullable Object[] values = Arguments.orOneNull(args);
    Arguments arguments = requireNonNull(kernel, "kernel").arguments;
    synchronized (arguments) {
      if (values.length > 0) {
        arguments.packAll(values);
      }
      try {
        enqueue(
            handle.id,
            kernel.handle.id,
            values.length,
            range.dimensions,
            range.global[0],
            range.global[1],
            range.global[2],
            range.local[0],
            range.local[1],
            range.local[2],
            range.offset[0],
            range.offset[1],
            range.offset[2]);
        arguments.retainAll(values);
      } catch (RuntimeException e) {
        // The arguments may or may not have been set. Setting them again settles which to retain.
        if (values.length > 0) {
          kernel.setArgs(values);
        }
        throw e;
      } finally {
        Reference.reachabilityFence(kernel);
      }
    }
  }

  /** Sends the queued work to the device, without waiting for it. */
  public void flush() {
    flush(handle.id);
  }

  private native void flush(long queue);

  /** Waits until the queued work has finished. */
  public void finish() {
    finish(handle.id);
  }

  private native void finish(long queue);

  /** Waits for the queued work and releases the queue; does nothing on a CLU's default queue. */
  @Override
  public void close() {
    if (!isBorrowed) {
      handle.close();
    }
  }

  @Override
  public String toString() {
    return "CLCommandQueue[" + device + "]";
  }

  private static native long create(long context, int device, boolean profiling);

  private native void enqueue(
      long queue,
      long kernel,
      int count,
      int dimensions,
      long gx,
      long gy,
      long gz,
      long lx,
      long ly,
      long lz,
      long ox,
      long oy,
      long oz);
}
