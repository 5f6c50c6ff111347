package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.Waits;

/** Moves a rectangle or a box between a buffer and an array, each with rows of its own length. */
final class RectTransfer<A> {
  /** Where the box lies on both sides, and its size, in bytes. */
  private record Boxes(
      boolean isRead, CLRect.Placement inBuffer, CLRect.Placement onHost, CLRect.Triple size) {}

  private final CLBuffer<A> buffer;
  private final A array;
  private final Boxes boxes;
  private final int width;
  private final long arrayBytes;

  RectTransfer(boolean isRead, CLBuffer<A> buffer, CLRect inBuffer, A array, CLRect inArray) {
    CLType<A> type = buffer.getType();
    if (type.struct != null) {
      throw new IllegalArgumentException(
          "a rectangle of records can't move to or from an array; copy it to a buffer of its own");
    }
    this.buffer = buffer;
    this.array = requireNonNull(array, "array");
    width = type.getSize();
    arrayBytes = type.bytesIn(type.lengthOf(array));
    CLRect.Triple size = inBuffer.sizeInBytes(width);
    inBuffer.requireSizeOf(inArray);
    boxes = new Boxes(isRead, inBuffer.placeInBytes(width), inArray.placeInBytes(width), size);
  }

  void run() {
    Waits.call(
        () -> transfer(buffer.handle, boxes, array, width, arrayBytes), buffer::endOfHomeQueue);
  }

  CLEvent submit(Handle queue, CLEvent... after) {
    return new CLEvent(
        enqueue(queue, buffer.handle, boxes, array, width, arrayBytes, CLEvent.handles(after)));
  }

  private static native void transfer(
      Handle buffer, Boxes boxes, Object array, int width, long size);

  private static native long enqueue(
      Handle queue, Handle buffer, Boxes boxes, Object array, int width, long size, Handle[] after);
}
