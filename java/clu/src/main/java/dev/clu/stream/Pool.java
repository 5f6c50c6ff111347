package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.CLDiagnostics;
import dev.clu.CLType;
import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;

/**
 * Scratch buffers that streams have finished with, for the next to use.
 *
 * <p>A buffer comes back as soon as the last command that uses it is queued. That is safe, because
 * streams of all threads use the CLU's default queue, which keeps its order, and because no such
 * buffer is ever handed to the user, who might use it on another queue.
 */
final class Pool implements AutoCloseable {
  private static final int MAX_BUFFERS = 256;

  /** Lengths are rounded up to one of 2<sup>4</sup> steps in each doubling. */
  private static final int STEP_BITS = 4;

  private final CLU clu;
  private final long maxBytes;
  private final long largestAllocation;

  /** The buffer that came back last is first. */
  private final Deque<CLBuffer<?>> idle = new ArrayDeque<>();

  private long idleBytes;
  private boolean isClosed;

  Pool(CLU clu, long maxBytes) {
    this.clu = clu;
    this.maxBytes = maxBytes;
    largestAllocation = clu.getDevice().getMaxAllocationSize();
  }

  /** Returns a buffer of at least {@code length} elements, with any contents. */
  @SuppressWarnings("unchecked") // Its type has been compared.
  <A> CLBuffer<A> take(CLType<A> type, long length) {
    long step = Math.max(16, Long.highestOneBit(length) >> STEP_BITS);
    long rounded = Math.max(1, Numbers.ceilDiv(length, step)) * step;
    long chosen = Math.max(length, Math.min(rounded, largestAllocation / type.getSize()));
    synchronized (this) {
      for (Iterator<CLBuffer<?>> all = idle.iterator(); all.hasNext(); ) {
        CLBuffer<?> buffer = all.next();
        if (buffer.getLength() == chosen && buffer.getType().equals(type)) {
          all.remove();
          idleBytes -= Numbers.bytesOf(buffer);
          return (CLBuffer<A>) buffer;
        }
      }
    }
    return CLDiagnostics.allowLeak(clu.createMem(type, chosen));
  }

  void giveBack(CLBuffer<?> buffer) {
    synchronized (this) {
      if (!isClosed && Numbers.bytesOf(buffer) <= maxBytes) {
        idle.addFirst(buffer);
        idleBytes += Numbers.bytesOf(buffer);
      } else {
        buffer.close();
      }
    }
    shrinkTo(maxBytes);
  }

  synchronized long idleBytes() {
    return idleBytes;
  }

  /** Closes the buffers that have been idle longest. */
  void shrinkTo(long bytes) {
    List<CLBuffer<?>> evicted = new ArrayList<>();
    synchronized (this) {
      while (idleBytes > bytes || idle.size() > MAX_BUFFERS) {
        idleBytes -= Numbers.bytesOf(idle.getLast());
        evicted.add(idle.removeLast());
      }
    }
    evicted.forEach(CLBuffer::close);
  }

  @Override
  public void close() {
    synchronized (this) {
      isClosed = true;
    }
    shrinkTo(0);
  }
}
