package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Arenas;
import dev.clu.internal.Handle;
import dev.clu.internal.HostCopier;
import dev.clu.internal.HostSpan;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * Transfers and mappings with a {@code MemorySegment}, which may pass 2 GiB. This class alone needs
 * Java 22 or later.
 *
 * <p>A segment holds a buffer's elements as the device does, and offsets count those elements. Its
 * size must be a whole number of them. Closing its arena never lets the device touch freed memory:
 * a transfer that is still waiting or running then fails.
 */
@SuppressWarnings("exports") // The build compiles this class against declarations of its own.
public final class CLSegments {
  /** It is never started, and so has no segment confined to it. */
  private static final Thread STRANGER = new Thread(null, null, "clu-stranger", 0, false);

  /** Copies through the JDK, which checks that the segment's arena is still open. */
  private static final class Copier extends HostCopier {
    private final MemorySegment segment;

    Copier(MemorySegment segment) {
      this.segment = segment;
    }

    @Override
    protected void copy(boolean isRead, long at, ByteBuffer piece) {
      MemorySegment device = MemorySegment.ofBuffer(piece);
      MemorySegment host = segment.asSlice(at, device.byteSize());
      (isRead ? host : device).copyFrom(isRead ? device : host);
    }
  }

  private CLSegments() {}

  /**
   * Fills {@code target} with the elements of {@code buffer} from {@code offset} on, after all work
   * queued on the buffer.
   *
   * @throws IllegalArgumentException if it is read-only, or confined to another thread
   * @throws IllegalStateException if its arena is closed, before or during the call
   * @throws IndexOutOfBoundsException if the elements are not all inside the buffer
   */
  public static void read(CLBuffer<?> buffer, long offset, MemorySegment target) {
    Transfers.span(true, buffer, offset, spanOf(target, buffer.getType(), true));
  }

  /** Copies {@code source} to {@code buffer} at {@code offset}, by the rules of {@link #read}. */
  public static void write(CLBuffer<?> buffer, long offset, MemorySegment source) {
    Transfers.span(false, buffer, offset, spanOf(source, buffer.getType(), false));
  }

  /**
   * Queues {@link #read}. If the segment's arena is closed before the end, the event fails.
   *
   * @throws IllegalArgumentException if that is a confined arena, which CLU's threads can't use
   */
  public static CLEvent readAsync(
      CLCommandQueue queue,
      CLBuffer<?> buffer,
      long offset,
      MemorySegment target,
      CLEvent... after) {
    HostSpan host = spanOf(requireUnconfined(target), buffer.getType(), true);
    return Commands.transfer(queue.handle, true, buffer, offset, host, after);
  }

  /** Queues {@link #write}, by the rules of {@link #readAsync}. */
  public static CLEvent writeAsync(
      CLCommandQueue queue,
      CLBuffer<?> buffer,
      long offset,
      MemorySegment source,
      CLEvent... after) {
    HostSpan host = spanOf(requireUnconfined(source), buffer.getType(), false);
    return Commands.transfer(queue.handle, false, buffer, offset, host, after);
  }

  /**
   * Does {@link CLBuffer#map} with no limit on the size. The mapping ends when {@code arena} is
   * closed, and the segment can't be used after that.
   *
   * @throws IllegalArgumentException if the arena is one that can't be closed
   */
  public static MemorySegment map(
      CLBuffer<?> buffer, long offset, long count, CLAccess access, Arena arena) {
    if (!Arenas.canClose(arena.scope())) {
      throw new IllegalArgumentException(
          "a mapping ends when its arena is closed, so use a confined or a shared one");
    }
    // A closed arena, or another thread's, is refused before there is a mapping to write back.
    arena.allocate(0);
    Handle mapping = new Handle(CLMapping.begin(buffer, offset, count, access), CLMapping.class);
    try {
      MemorySegment segment =
          MemorySegment.ofAddress(CLMapping.firstByte(mapping))
              .reinterpret(buffer.getType().bytesIn(count), arena, closed -> end(mapping));
      return access == CLAccess.READ_ONLY ? segment.asReadOnly() : segment;
    } catch (RuntimeException e) {
      end(mapping);
      throw e;
    }
  }

  /**
   * Does {@link CLU#wrapMem(ByteBuffer, CLType)} with a native segment of an automatic or the
   * global arena.
   */
  public static <A> CLBuffer<A> wrap(CLU clu, MemorySegment segment, CLType<A> type) {
    if (!segment.isNative() || segment.isReadOnly() || Arenas.canClose(segment.scope())) {
      throw new IllegalArgumentException(
          "a buffer can lie only in a native segment that isn't read-only, and whose arena can't"
              + " be closed; use Arena.ofAuto()");
    }
    return CLBuffer.over(clu.getCommandQueue(), spanOf(segment, type, true), type);
  }

  private static void end(Handle mapping) {
    try {
      CLMapping.end(mapping);
    } finally {
      mapping.close();
    }
  }

  private static MemorySegment requireUnconfined(MemorySegment segment) {
    if (!requireNonNull(segment, "segment").isAccessibleBy(STRANGER)) {
      throw new IllegalArgumentException(
          "an asynchronous transfer runs on another thread, so use Arena.ofShared()");
    }
    return segment;
  }

  private static HostSpan spanOf(MemorySegment segment, CLType<?> type, boolean isWritten) {
    long size = type.bytesIn(type.countIn(requireNonNull(segment, "segment").byteSize()));
    if (!segment.scope().isAlive()) {
      throw new IllegalStateException("the segment's arena has been closed");
    } else if (!segment.isAccessibleBy(Thread.currentThread())) {
      throw new IllegalArgumentException("the segment is confined to another thread");
    } else if (isWritten && segment.isReadOnly()) {
      throw new IllegalArgumentException("can't read into a read-only segment");
    }
    // Only the caller can close a confined arena, and it is busy with the transfer.
    boolean stays = !Arenas.canClose(segment.scope()) || !segment.isAccessibleBy(STRANGER);
    return segment.isNative() && stays
        ? new HostSpan(segment, HostSpan.Kind.ADDRESS, 1, segment.address(), size)
        : HostSpan.ofCopier(new Copier(segment), size);
  }
}
