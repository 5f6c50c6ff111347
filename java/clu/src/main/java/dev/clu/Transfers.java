package dev.clu;

import dev.clu.internal.Handle;
import dev.clu.internal.HostSpan;
import dev.clu.internal.NioView;
import dev.clu.internal.Waits;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The blocking reads and writes of a buffer. Offsets count its elements. */
final class Transfers {
  /** Records are converted this many bytes at a time. */
  private static final int RECORD_PART_SIZE = 4 << 20;

  private Transfers() {}

  static <A> void array(
      boolean isRead, CLBuffer<A> buffer, long offset, A array, int from, int count) {
    CLType<A> type = buffer.getType();
    HostSpan host = type.spanOf(array, from, count);
    if (type.struct == null) {
      span(isRead, buffer, offset, host);
    } else {
      HostSpan.checkRange(offset, count, buffer.getLength(), "a buffer");
      records(isRead, buffer, offset, type.struct, (Object[]) array, from, count);
    }
  }

  static void nio(boolean isRead, CLBuffer<?> buffer, long offset, Buffer nio) {
    NioView view = NioView.of(nio, buffer.getType().arrayClass, buffer.getType(), isRead);
    HostSpan.checkRange(offset, view.length(), buffer.getLength(), "a buffer");
    HostSpan host = HostSpan.ofNio(view);
    if (host != null) {
      span(isRead, buffer, offset, host);
    } else {
      view.throughArrays(
          isRead,
          (at, part, count) -> span(isRead, buffer, offset + at, HostSpan.ofArray(part, 0, count)));
    }
  }

  static void span(boolean isRead, CLBuffer<?> buffer, long offset, HostSpan host) {
    if (Waits.isVirtual()) {
      Waits.call(() -> span(isRead, buffer, offset, host), buffer::endOfHomeQueue);
    } else {
      transferBytes(
          buffer.handle,
          buffer.firstByte(offset, host.size() / buffer.getType().getSize()),
          isRead,
          host.memory(),
          host.kindCode(),
          host.width(),
          host.from(),
          host.size());
    }
  }

  /** The records' own code runs on the caller's thread, so its exceptions reach the caller. */
  private static void records(
      boolean isRead,
      CLBuffer<?> buffer,
      long offset,
      StructLayout struct,
      Object[] records,
      int from,
      int count) {
    int size = struct.size();
    int step = Math.min(count, RECORD_PART_SIZE / size);
    ByteBuffer bytes = ByteBuffer.allocate(step * size).order(ByteOrder.nativeOrder());
    int done = 0;
    do {
      int part = Math.min(step, count - done);
      if (!isRead) {
        struct.arrays.write(bytes, records, from + done, part);
      }
      span(isRead, buffer, offset + done, HostSpan.ofArray(bytes.array(), 0, part * size));
      if (isRead) {
        struct.arrays.read(bytes, records, from + done, part);
      }
      done += part;
    } while (done < count);
  }

  private static native void transferBytes(
      Handle buffer,
      long offset,
      boolean isRead,
      Object host,
      int kind,
      int width,
      long from,
      long size);
}
