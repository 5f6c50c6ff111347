package dev.clu;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;

/** Turns elements into bytes for the commands besides launches. Each takes a queue's id. */
final class Commands {
  private Commands() {}

  static CLEvent marker(long queue, boolean isBarrier, CLEvent... after) {
    return submit(after, ids -> marker(queue, isBarrier, ids));
  }

  private static native long marker(long queue, boolean isBarrier, long[] after);

  static CLEvent transfer(
      long queue,
      boolean isRead,
      CLBuffer<?> buffer,
      long offset,
      HostSpan host,
      CLEvent... after) {
    if (buffer.getType().struct != null) {
      throw new IllegalArgumentException(
          "records move only in blocking reads and writes; use buffer.as(CLType.BYTE) here");
    }
    int width = buffer.getType().getSize();
    long start = start(buffer, offset, host.count());
    return submit(
        after,
        ids ->
            transfer(
                queue,
                buffer.handle.id,
                start,
                isRead,
                host.memory(),
                host.isDirect(),
                width,
                host.from() * width,
                host.count() * width,
                ids),
        buffer);
  }

  private static native long transfer(
      long queue,
      long buffer,
      long offset,
      boolean isRead,
      Object host,
      boolean isDirect,
      int width,
      long from,
      long size,
      long[] after);

  static <A> CLEvent fill(
      long queue, CLBuffer<A> buffer, long offset, long count, A pattern, CLEvent... after) {
    long start = start(buffer, offset, count);
    byte[] bytes = buffer.getType().encode(requireNonNull(pattern, "pattern"));
    return submit(
        after,
        ids -> fill(queue, buffer.handle.id, start, buffer.getType().bytesIn(count), bytes, ids),
        buffer);
  }

  private static native long fill(
      long queue, long buffer, long offset, long size, byte[] pattern, long[] after);

  static <A> CLEvent copy(
      long queue,
      CLBuffer<A> source,
      long from,
      CLBuffer<A> target,
      long to,
      long count,
      CLEvent... after) {
    int width = commonWidth(source, target);
    long fromByte = start(source, from, count);
    long toByte = start(target, to, count);
    return submit(
        after,
        ids ->
            copy(queue, source.handle.id, fromByte, target.handle.id, toByte, count * width, ids),
        source,
        target);
  }

  private static native long copy(
      long queue, long source, long from, long target, long to, long size, long[] after);

  static <A> CLEvent copyRect(
      long queue,
      CLBuffer<A> source,
      CLRect from,
      CLBuffer<A> target,
      CLRect to,
      CLEvent... after) {
    int width = commonWidth(source, target);
    long[] size = from.sizeInBytes(width);
    if (!Arrays.equals(size, to.sizeInBytes(width))) {
      throw new IllegalArgumentException(from + " and " + to + " differ in size");
    }
    return submit(
        after,
        ids ->
            copyRect(
                queue,
                source.handle.id,
                from.placeInBytes(width),
                target.handle.id,
                to.placeInBytes(width),
                size,
                ids),
        source,
        target);
  }

  private static native long copyRect(
      long queue, long source, long[] from, long target, long[] to, long[] size, long[] after);

  static long[] ids(List<? extends CLEvent> events) {
    return events.stream()
        .mapToLong(event -> requireNonNull(event, "an event to wait for").handle.id)
        .toArray();
  }

  private static long start(CLBuffer<?> buffer, long offset, long count) {
    CLBuffer.checkRange(offset, count, buffer.getLength(), "a buffer");
    return buffer.getType().bytesIn(offset);
  }

  private static int commonWidth(CLBuffer<?> source, CLBuffer<?> target) {
    if (!source.getType().equals(target.getType())) {
      throw new IllegalArgumentException(
          "can't copy from a " + source + " to a " + target + "; use as(type) on one");
    }
    return source.getType().getSize();
  }

  static CLEvent submit(CLEvent[] after, ToLongFunction<long[]> command, CLBuffer<?>... used) {
    try {
      return new CLEvent(command.applyAsLong(ids(Arrays.asList(after))));
    } finally {
      Reference.reachabilityFence(after);
      Reference.reachabilityFence(used);
    }
  }
}
