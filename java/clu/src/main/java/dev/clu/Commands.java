package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.HostSpan;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Queues the commands on buffers, and markers. It checks elements, and turns them into bytes. */
final class Commands {
  private Commands() {}

  static CLEvent marker(Handle queue, boolean isBarrier, CLEvent... after) {
    return new CLEvent(enqueueMarker(queue, isBarrier, CLEvent.handles(after)));
  }

  /** Returns a future of the work that a queue has now. */
  static CompletableFuture<Void> endOf(Handle queue) {
    try (CLEvent end = new CLEvent(enqueueEnd(queue))) {
      return end.toFuture();
    }
  }

  static boolean awaitEnd(Handle queue, Duration limit) throws InterruptedException {
    try (CLEvent end = new CLEvent(enqueueEnd(queue))) {
      return end.await(limit);
    }
  }

  static CLEvent transfer(
      Handle queue,
      boolean isRead,
      CLBuffer<?> buffer,
      long offset,
      HostSpan host,
      CLEvent... after) {
    return new CLEvent(
        enqueueTransfer(
            queue,
            buffer.handle,
            buffer.firstByte(offset, host.size() / buffer.getType().getSize()),
            isRead,
            host.memory(),
            host.kindCode(),
            host.width(),
            host.from(),
            host.size(),
            CLEvent.handles(after)));
  }

  static <A> CLEvent fill(
      Handle queue, CLBuffer<A> buffer, long offset, long count, A pattern, CLEvent... after) {
    long start = buffer.firstByte(offset, count);
    byte[] bytes = buffer.getType().encode(requireNonNull(pattern, "pattern"));
    long size = buffer.getType().bytesIn(count);
    return new CLEvent(
        enqueueFill(queue, buffer.handle, start, size, bytes, CLEvent.handles(after)));
  }

  static <A> CLEvent copy(
      Handle queue,
      CLBuffer<A> source,
      long from,
      CLBuffer<A> target,
      long to,
      long count,
      CLEvent... after) {
    int width = commonWidth(source, target);
    return new CLEvent(
        enqueueCopy(
            queue,
            source.handle,
            source.firstByte(from, count),
            target.handle,
            target.firstByte(to, count),
            count * width,
            CLEvent.handles(after)));
  }

  static <A> CLEvent copyRect(
      Handle queue,
      CLBuffer<A> source,
      CLRect from,
      CLBuffer<A> target,
      CLRect to,
      CLEvent... after) {
    int width = commonWidth(source, target);
    CLRect.Triple size = from.sizeInBytes(width);
    from.requireSizeOf(to);
    return new CLEvent(
        enqueueCopyRect(
            queue,
            source.handle,
            from.placeInBytes(width),
            target.handle,
            to.placeInBytes(width),
            size,
            CLEvent.handles(after)));
  }

  static CLEvent migrate(Handle queue, CLBuffer<?> buffer, CLEvent... after) {
    return new CLEvent(enqueueMigration(queue, buffer.handle, CLEvent.handles(after)));
  }

  private static int commonWidth(CLBuffer<?> source, CLBuffer<?> target) {
    if (!source.getType().equals(target.getType())) {
      throw new IllegalArgumentException(
          "can't copy from a " + source + " to a " + target + "; use as(type) on one");
    }
    return source.getType().getSize();
  }

  private static native long enqueueMarker(Handle queue, boolean isBarrier, Handle[] after);

  private static native long enqueueEnd(Handle queue);

  private static native long enqueueTransfer(
      Handle queue,
      Handle buffer,
      long offset,
      boolean isRead,
      Object host,
      int kind,
      int width,
      long from,
      long size,
      Handle[] after);

  private static native long enqueueFill(
      Handle queue, Handle buffer, long offset, long size, byte[] pattern, Handle[] after);

  private static native long enqueueCopy(
      Handle queue, Handle source, long from, Handle target, long to, long size, Handle[] after);

  private static native long enqueueCopyRect(
      Handle queue,
      Handle source,
      CLRect.Placement from,
      Handle target,
      CLRect.Placement to,
      CLRect.Triple size,
      Handle[] after);

  private static native long enqueueMigration(Handle queue, Handle buffer, Handle[] after);
}
