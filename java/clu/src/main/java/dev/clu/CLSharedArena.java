package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.NativeMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers in shared virtual memory, which may hold pointers to each other. An address is the same
 * on the host and in kernels.
 *
 * <pre>{@code
 * record Row(long values, int length) {}  // struct { global float* values; int length; }
 *
 * try (CLSharedArena arena = CLSharedArena.open(clu, CLSharedArena.Grain.COARSE)) {
 *   CLBuffer<float[]> values = arena.allocate(CLType.FLOAT, 100);
 *   CLBuffer<Row[]> rows = arena.allocate(CLType.of(Row.class), 1);
 *   rows.write(new Row[] {new Row(arena.getAddress(values, 40), 60)});
 *   queue.launch(step, CLRange.of(1), rows, out);
 * }
 * }</pre>
 *
 * <p>A kernel that is given one of an arena's buffers may follow pointers into all of them. Those
 * can't dangle, because the buffers are freed together: once the arena and every slice of them is
 * closed, and the work on them has ended.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
public final class CLSharedArena implements AutoCloseable {
  /** When the host and kernels see each other's writes. */
  public enum Grain {
    /** At transfers and mappings, as with any buffer. */
    COARSE,
    /** Also in {@link #getBytes}, from the start and after the end of each launch. */
    FINE,
    /** Also at atomic operations, while a kernel runs. */
    FINE_WITH_ATOMICS
  }

  private final CLU clu;
  private final Handle handle;
  private final List<Handle> buffers = new ArrayList<>();

  private CLSharedArena(CLU clu, long id) {
    this.clu = clu;
    handle = new Handle(id, CLSharedArena.class);
  }

  /**
   * Opens an empty arena.
   *
   * @throws UnsupportedOperationException if a device of {@code clu} lacks this grain; see {@link
   *     CLDevice.Feature#COARSE_SVM}
   */
  public static CLSharedArena open(CLU clu, Grain grain) {
    requireNonNull(grain, "grain");
    return new CLSharedArena(clu, createArena(clu.getCommandQueue().handle, grain));
  }

  /**
   * Returns a new buffer of {@code length} zeros. Closing it alone frees no memory.
   *
   * @throws CLException if the device has no room
   */
  public synchronized <A> CLBuffer<A> allocate(CLType<A> type, long length) {
    long size = type.bytesIn(length);
    Handle buffer =
        new Handle(
            Allocations.withRoom(() -> createMember(clu.getCommandQueue().handle, handle, size)),
            CLBuffer.class);
    buffer.allowLeak();
    buffers.add(buffer);
    return new CLBuffer<>(clu, buffer, type, length);
  }

  /**
   * Returns a pointer to the element at {@code index}, or to the end if that is the length.
   *
   * @throws IllegalArgumentException if the buffer is not of this arena
   * @throws IndexOutOfBoundsException if the index is outside it
   */
  public long getAddress(CLBuffer<?> buffer, long index) {
    return startOf(handle, buffer.handle) + buffer.firstByte(index, 0);
  }

  /**
   * Returns the memory of one of its buffers, in the native order. Nothing is copied or waited for.
   * It stays valid while it is reachable, even once the arena is closed.
   *
   * @throws IllegalStateException if the grain is coarse
   * @throws IllegalArgumentException if the buffer is not of this arena, or has 2 GiB or more
   */
  public ByteBuffer getBytes(CLBuffer<?> buffer) {
    long size = buffer.getType().bytesIn(buffer.getLength());
    if (size > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(buffer + " is larger than a ByteBuffer can be; slice it");
    }
    NativeMemory memory = new NativeMemory(viewOf(handle, buffer.handle), (int) size, getClass());
    memory.handle().allowLeak();
    return memory.bytes();
  }

  /** Closes the buffers that it has returned. Launches that are already queued still run. */
  @Override
  public synchronized void close() {
    handle.close();
    buffers.forEach(Handle::close);
    buffers.clear();
  }

  private static native long createArena(Handle queue, Grain grain);

  private static native long createMember(Handle queue, Handle arena, long size);

  private static native long startOf(Handle arena, Handle buffer);

  private static native long viewOf(Handle arena, Handle buffer);
}
