package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLType;
import dev.clu.CLU;
import org.jspecify.annotations.Nullable;

/** The buffers that one pass has to itself. Between passes, the status holds no fault. */
final class Workspace implements AutoCloseable {
  final CLBuffer<byte[]> status;

  private @Nullable CLBuffer<byte[]> scratch;

  Workspace(CLU clu) {
    status = clu.createMem(CLType.BYTE, Status.SIZE);
  }

  /** Returns a buffer of at least {@code size} bytes, with any contents. */
  CLBuffer<byte[]> scratch(long size) {
    if (scratch == null || scratch.getLength() < size) {
      CLBuffer<byte[]> larger = status.getCLU().createMem(CLType.BYTE, size);
      if (scratch != null) {
        scratch.close();
      }
      scratch = larger;
    }
    return scratch;
  }

  @Override
  public void close() {
    status.close();
    if (scratch != null) {
      scratch.close();
    }
  }
}
