package dev.clu.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A {@code ByteBuffer} over memory of the native library's. Java can't take a buffer back, so the
 * memory is released only once the buffer, and with it every slice and view, is unreachable.
 */
public final class NativeMemory {
  private final Handle handle;
  private final ByteBuffer bytes;

  /** Takes over the id of a mapping or of pinned memory that has {@code size} bytes. */
  public NativeMemory(long id, int size, Class<?> kind) {
    handle = new Handle(id, kind);
    bytes = view(handle, size).order(ByteOrder.nativeOrder());
    Collector.register(bytes, handle::abandon);
  }

  /** Returns the handle of the mapping or the pinned memory, which the caller must not close. */
  public Handle handle() {
    return handle;
  }

  /** Returns the buffer, in the native order. */
  public ByteBuffer bytes() {
    return bytes;
  }

  private static native ByteBuffer view(Handle memory, long size);
}
