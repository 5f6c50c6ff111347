package dev.clu;

import dev.clu.internal.Handle;
import dev.clu.internal.NativeMemory;
import dev.clu.internal.Waits;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Part of a {@link CLBuffer} in the host's memory. On a CPU device it is the buffer's own memory;
 * elsewhere it is a copy, which closing writes back.
 *
 * <p>Its creator closes it; until then the buffer takes no other work. Any thread may close it, but
 * its bytes are no safer to share than any {@code ByteBuffer}.
 */
public final class CLMapping implements AutoCloseable {
  private final CLAccess access;

  /** Null once closed, so that a closed mapping doesn't keep the memory. */
  private @Nullable NativeMemory memory;

  CLMapping(Handle buffer, long offset, long size, CLAccess access) {
    if (size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a mapping may be " + Integer.MAX_VALUE + " bytes, not " + size + "; map it in parts");
    }
    this.access = access;
    memory =
        new NativeMemory(
            Allocations.withRoom(() -> open(buffer, offset, size, access)),
            (int) size,
            CLMapping.class);
  }

  /**
   * Returns the mapped bytes, in the native order; read-only if the mapping is. After {@link
   * #close()} their contents are undefined, but the memory stays valid while they are reachable.
   *
   * @throws IllegalStateException if it has been closed
   */
  public synchronized ByteBuffer getBytes() {
    if (memory == null) {
      throw new IllegalStateException("the mapping has been closed");
    }
    ByteBuffer bytes = memory.bytes();
    return (access == CLAccess.READ_ONLY ? bytes.asReadOnlyBuffer() : bytes.duplicate())
        .order(ByteOrder.nativeOrder());
  }

  /** Gives the range back to the device, with what was written. */
  @Override
  public synchronized void close() {
    if (memory != null) {
      Handle handle = memory.handle();
      handle.allowLeak();
      try {
        Waits.call(() -> unmap(handle));
      } finally {
        memory = null;
      }
    }
  }

  private static native long open(Handle buffer, long offset, long size, CLAccess access);

  private static native void unmap(Handle mapping);
}
