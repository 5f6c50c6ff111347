package dev.clu;

import static java.util.Objects.requireNonNull;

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

  CLMapping(CLBuffer<?> buffer, long offset, long count, CLAccess access) {
    buffer.firstByte(offset, count);
    long size = buffer.getType().bytesIn(count);
    if (size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "a mapping may be "
              + Integer.MAX_VALUE
              + " bytes, not "
              + size
              + "; map it in parts, or use CLSegments.map");
    }
    this.access = access;
    memory = new NativeMemory(begin(buffer, offset, count, access), (int) size, CLMapping.class);
  }

  /** Maps elements of {@code buffer}, and returns the mapping's id. */
  static long begin(CLBuffer<?> buffer, long offset, long count, CLAccess access) {
    long start = buffer.firstByte(offset, count);
    long size = buffer.getType().bytesIn(count);
    requireNonNull(access, "access");
    return Waits.get(
        () -> Allocations.withRoom(() -> open(buffer.handle, start, size, access)),
        buffer::endOfHomeQueue);
  }

  /** Writes a mapping back. Its memory stays valid for as long as its handle. */
  static void end(Handle mapping) {
    mapping.allowLeak();
    Waits.call(() -> unmap(mapping));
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
      try {
        end(memory.handle());
      } finally {
        memory = null;
      }
    }
  }

  private static native long open(Handle buffer, long offset, long size, CLAccess access);

  private static native void unmap(Handle mapping);

  static native long firstByte(Handle mapping);
}
