package dev.clu.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Converts records while an asynchronous transfer runs. A piece may end inside a struct, so they go
 * through a batch that holds whole ones.
 */
public final class RecordCopier extends HostCopier {
  private static final int BATCH_SIZE = 256 << 10;

  private final RecordArrays arrays;
  private final int size;
  private final Object[] records;
  private final int end;

  /** The first record of the batch. */
  private int next;

  /** It is allocated only when the transfer runs, since any number may be waiting. */
  private ByteBuffer batch = ByteBuffer.allocate(0);

  /** Takes {@code count} of {@code records}, whose structs have {@code size} bytes. */
  public RecordCopier(RecordArrays arrays, int size, Object[] records, int from, int count) {
    this.arrays = arrays;
    this.size = size;
    this.records = records;
    next = from;
    end = from + count;
  }

  @Override
  protected void copy(boolean isRead, long at, ByteBuffer piece) {
    while (piece.hasRemaining()) {
      int count = Math.min(end - next, Math.max(1, BATCH_SIZE / size));
      if (batch.capacity() == 0) {
        batch = ByteBuffer.allocate(count * size).order(ByteOrder.nativeOrder());
      }
      batch.limit(count * size);
      if (!isRead && batch.position() == 0) {
        arrays.write(batch, records, next, count);
      }
      pour(isRead ? piece : batch, isRead ? batch : piece);
      if (!batch.hasRemaining()) {
        if (isRead) {
          arrays.read(batch, records, next, count);
        }
        next += count;
        batch.clear();
      }
    }
  }

  private static void pour(ByteBuffer from, ByteBuffer to) {
    int count = Math.min(from.remaining(), to.remaining());
    to.put(from.slice().limit(count));
    from.position(from.position() + count);
  }
}
