package dev.clu;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A {@code ByteBuffer} over memory of the native library's. Java can't take a buffer back, so the
 * memory is released only once the buffer, and with it every slice and view, is unreachable.
 */
final class NativeMemory {
  final ByteBuffer bytes;
  final Handle handle;

  NativeMemory(long id, int size) {
    bytes = view(id, size).order(ByteOrder.nativeOrder());
    handle = new Handle(bytes, id);
  }

  static ByteBuffer pinned(CLCommandQueue home, int size) {
    return new NativeMemory(home.allocate(queue -> pin(queue, size)), size).bytes;
  }

  private static native long pin(long queue, int size);

  private static native ByteBuffer view(long id, int size);
}
