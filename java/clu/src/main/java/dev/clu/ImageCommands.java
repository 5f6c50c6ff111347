package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import dev.clu.internal.HostSpan;
import dev.clu.internal.NioView;
import dev.clu.internal.Waits;
import java.lang.reflect.Array;
import java.nio.Buffer;

/** The transfers and copies of an image's pixels. */
final class ImageCommands {
  private ImageCommands() {}

  /** Moves the pixels of {@code region} to or from an array or an NIO buffer, and waits. */
  static void transfer(boolean isRead, CLImage image, CLRect region, Object pixels) {
    if (!(pixels instanceof Buffer nio)) {
      transfer(isRead, image, region, spanOf(image, pixels));
      return;
    }
    NioView view = viewOf(isRead, image, nio);
    HostSpan host = HostSpan.ofNio(view);
    if (host != null) {
      transfer(isRead, image, region, host);
    } else {
      view.throughArrays(
          isRead, view.length(), (at, all, count) -> transfer(isRead, image, region, all));
    }
  }

  private static void transfer(boolean isRead, CLImage image, CLRect region, HostSpan host) {
    CLRect.Triple origin = requireNonNull(region, "region").origin();
    Waits.call(
        () ->
            transferPixels(
                image.handle,
                isRead,
                origin,
                region.size(),
                host.memory(),
                host.kindCode(),
                host.width(),
                host.from(),
                host.size()));
  }

  static CLEvent enqueue(
      Handle queue, boolean isRead, CLImage image, CLRect region, Object pixels, CLEvent... after) {
    CLRect.Triple origin = requireNonNull(region, "region").origin();
    HostSpan host =
        pixels instanceof Buffer nio
            ? HostSpan.ofLastingNio(viewOf(isRead, image, nio))
            : spanOf(image, pixels);
    return new CLEvent(
        enqueueTransfer(
            queue,
            image.handle,
            isRead,
            origin,
            region.size(),
            host.memory(),
            host.kindCode(),
            host.width(),
            host.from(),
            host.size(),
            CLEvent.handles(after)));
  }

  static CLEvent copy(
      Handle queue, CLImage source, CLRect from, CLImage target, CLRect to, CLEvent... after) {
    from.requireSizeOf(to);
    return new CLEvent(
        enqueueImageCopy(
            queue,
            source.handle,
            from.origin(),
            target.handle,
            to.origin(),
            to.size(),
            CLEvent.handles(after)));
  }

  static CLEvent copy(
      Handle queue,
      boolean isToBuffer,
      CLImage image,
      CLRect region,
      CLBuffer<?> buffer,
      long offset,
      CLEvent... after) {
    long start = buffer.firstByte(offset, 0);
    return new CLEvent(
        enqueueBufferCopy(
            queue,
            isToBuffer,
            image.handle,
            region.origin(),
            region.size(),
            buffer.handle,
            start,
            CLEvent.handles(after)));
  }

  private static HostSpan spanOf(CLImage image, Object pixels) {
    Class<?> type = requireNonNull(pixels, "pixels").getClass();
    requireSuitable(image, type, type.getSimpleName());
    return HostSpan.ofArray(pixels, 0, Array.getLength(pixels));
  }

  private static NioView viewOf(boolean isRead, CLImage image, Buffer pixels) {
    NioView view = NioView.of(pixels, isRead);
    requireSuitable(image, view.arrayClass(), NioView.nameOf(view.arrayClass()));
    return view;
  }

  private static void requireSuitable(CLImage image, Class<?> arrayClass, String given) {
    CLImageFormat format = image.getFormat();
    Class<?> own = requireNonNull(CLType.holding(format.encoding().base)).arrayClass;
    boolean isPacked =
        arrayClass == int[].class && own == byte[].class && format.pixelSize() == Integer.BYTES;
    if (!CLType.standsFor(arrayClass, own) && arrayClass != byte[].class && !isPacked) {
      throw new IllegalArgumentException(
          image + " takes a " + own.getSimpleName() + ", not a " + given);
    }
  }

  private static native void transferPixels(
      Handle image,
      boolean isRead,
      CLRect.Triple origin,
      CLRect.Triple extent,
      Object host,
      int kind,
      int width,
      long from,
      long size);

  private static native long enqueueTransfer(
      Handle queue,
      Handle image,
      boolean isRead,
      CLRect.Triple origin,
      CLRect.Triple extent,
      Object host,
      int kind,
      int width,
      long from,
      long size,
      Handle[] after);

  private static native long enqueueImageCopy(
      Handle queue,
      Handle source,
      CLRect.Triple from,
      Handle target,
      CLRect.Triple to,
      CLRect.Triple extent,
      Handle[] after);

  private static native long enqueueBufferCopy(
      Handle queue,
      boolean isToBuffer,
      Handle image,
      CLRect.Triple origin,
      CLRect.Triple extent,
      Handle buffer,
      long offset,
      Handle[] after);
}
