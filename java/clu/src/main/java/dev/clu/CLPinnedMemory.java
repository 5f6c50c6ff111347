package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.NativeMemory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Host memory that transfers reach at the full speed of the bus, and that can be closed.
 *
 * <p>Its creator closes it, or else the garbage collector does. Any thread may close it, but its
 * bytes are no safer to share than any {@code ByteBuffer}.
 */
public final class CLPinnedMemory implements AutoCloseable {
  /** Null once closed, so that this object doesn't keep the memory. */
  private @Nullable NativeMemory memory;

  CLPinnedMemory(CLCommandQueue queue, int size) {
    memory =
        new NativeMemory(
            Allocations.withRoom(() -> allocate(queue.handle, size)), size, CLPinnedMemory.class);
  }

  /**
   * Returns its bytes, in the native order. After {@link #close()} their contents are undefined,
   * but the memory stays valid while they are reachable.
   *
   * @throws IllegalStateException if it has been closed
   */
  public synchronized ByteBuffer getBytes() {
    if (memory == null) {
      throw new IllegalStateException("the pinned memory has been closed");
    }
    return memory.bytes().duplicate().order(ByteOrder.nativeOrder());
  }

  /**
   * Gives it up, once the transfers that are queued on it have ended. On a CPU device under Linux
   * that frees it. Memory that a driver has pinned is freed when its last view is unreachable.
   */
  @Override
  public synchronized void close() {
    if (memory != null) {
      memory.handle().allowLeak();
      discard(memory.handle());
      memory = null;
    }
  }

  /** Returns its bytes, for a caller who won't get this object and so can't close it. */
  synchronized ByteBuffer leaveToCollector() {
    requireNonNull(memory).handle().allowLeak();
    return getBytes();
  }

  private static native long allocate(Handle queue, long size);

  private static native void discard(Handle memory);
}
