package dev.clu;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.IntStream;

/**
 * An image in a device's memory. Reads and writes move pixels row after row, and block as a
 * buffer's do. They take an array of the channels' type, of bytes, or of ints for 4-byte pixels.
 *
 * <p>Thread-safe. Its creator closes it, or else the garbage collector does; use after that is an
 * {@link IllegalStateException}.
 */
public final class CLImage implements AutoCloseable {
  /** The shape of an image. */
  public enum Kind {
    /** {@code image2d_t}. */
    IMAGE_2D(0x10F1, "image2d_t"),
    /** {@code image3d_t}. */
    IMAGE_3D(0x10F2, "image3d_t"),
    /** {@code image2d_array_t}. */
    IMAGE_2D_ARRAY(0x10F3, "image2d_array_t");

    private final int code;
    private final String typeName;

    Kind(int code, String typeName) {
      this.code = code;
      this.typeName = typeName;
    }

    /** A typedef hides the kind, so any image passes for one. */
    boolean suits(String parameterType) {
      return parameterType.endsWith(typeName)
          || !(parameterType.startsWith("image") && parameterType.endsWith("_t"));
    }
  }

  final Handle handle;
  private final Kind kind;
  private final CLImageFormat format;
  private final int width;
  private final int height;
  private final int depth;

  CLImage(CLCommandQueue home, Kind kind, CLImageFormat format, int width, int height, int depth) {
    this.kind = kind;
    this.format = requireNonNull(format, "format");
    this.width = width;
    this.height = height;
    this.depth = depth;
    handle =
        new Handle(
            this,
            home.allocate(
                queue ->
                    zeroed(
                        queue,
                        kind.code,
                        format.channels().code,
                        format.encoding().code,
                        format.pixelSize(),
                        width,
                        height,
                        depth)));
  }

  static List<CLImageFormat> formats(CLContext context, Kind kind) {
    int[] codes = context.handle.use(context, id -> formats(id, kind.code));
    return IntStream.range(0, codes.length / 2)
        .boxed()
        .flatMap(i -> CLImageFormat.of(codes[2 * i], codes[2 * i + 1]).stream())
        .distinct()
        .toList();
  }

  private static native int[] formats(long context, int kind);

  /** Returns its shape. */
  public Kind getKind() {
    return kind;
  }

  /** Returns the format of its pixels. */
  public CLImageFormat getFormat() {
    return format;
  }

  /** Returns the pixels in a row. */
  public int getWidth() {
    return width;
  }

  /** Returns the rows in a slice or layer. */
  public int getHeight() {
    return height;
  }

  /** Returns its slices or layers; 1 for a 2D image. */
  public int getDepth() {
    return depth;
  }

  /**
   * Returns its pixels in a new array of {@code type}.
   *
   * @throws IllegalArgumentException if the type doesn't suit the format, or no array is that long
   */
  public <A> A read(CLType<A> type) {
    long length = (long) width * height * depth * format.pixelSize() / type.getSize();
    if (length > CLBuffer.MAX_ARRAY_LENGTH) {
      throw new IllegalArgumentException(this + " is larger than an array of " + type + " can be");
    }
    A pixels = type.newArray((int) length);
    transfer(true, whole(), pixels);
    return pixels;
  }

  /**
   * Copies the pixels of {@code region}, such as {@code CLRect.of(16, 16).at(32, 8)}, to an array.
   *
   * @throws IllegalArgumentException if {@code pixels} is not an array of the right type and length
   * @throws IndexOutOfBoundsException if the region is not inside the image
   */
  public void read(CLRect region, Object pixels) {
    transfer(true, region, pixels);
  }

  /**
   * Replaces its pixels.
   *
   * @throws IllegalArgumentException if {@code pixels} is not an array of the right type and length
   */
  public void write(Object pixels) {
    transfer(false, whole(), pixels);
  }

  /** Replaces the pixels of {@code region}, by the rules of {@link #read(CLRect, Object)}. */
  public void write(CLRect region, Object pixels) {
    transfer(false, region, pixels);
  }

  /** Returns its {@code cl_mem}, for other bindings. Don't release it. */
  public long getHandle() {
    return handle.raw(this);
  }

  /** Frees it once the work queued on it has ended. */
  @Override
  public void close() {
    handle.close();
  }

  @Override
  public String toString() {
    return "CLImage "
        + kind
        + " of "
        + width
        + " x "
        + height
        + " x "
        + depth
        + " "
        + format.channels()
        + " "
        + format.encoding();
  }

  private CLRect whole() {
    return CLRect.of(width, height, depth);
  }

  CLEvent transferAsync(
      long queue, boolean isRead, CLRect region, Object pixels, CLEvent... after) {
    long[] box = requireNonNull(region, "region").originAndSize();
    return Commands.submit(
        after,
        ids ->
            transferLater(
                queue,
                handle.id,
                isRead,
                box,
                pixels,
                elementSize(pixels),
                PrimitiveArrays.sizeOf(pixels),
                ids));
  }

  /** An instance method, which keeps the image reachable during the call. */
  private native long transferLater(
      long queue,
      long image,
      boolean isRead,
      long[] region,
      Object array,
      int width,
      long size,
      long[] after);

  private int elementSize(Object pixels) {
    requireNonNull(pixels, "pixels");
    Class<?> own = requireNonNull(CLType.holding(format.encoding().base)).arrayClass;
    boolean isPacked =
        pixels instanceof int[] && own == byte[].class && format.pixelSize() == Integer.BYTES;
    if (!own.isInstance(pixels) && !(pixels instanceof byte[]) && !isPacked) {
      throw new IllegalArgumentException(
          this
              + " takes a "
              + own.getSimpleName()
              + ", not a "
              + pixels.getClass().getSimpleName());
    }
    return PrimitiveArrays.widthOf(pixels.getClass().getComponentType());
  }

  private void transfer(boolean isRead, CLRect region, Object pixels) {
    long[] box = requireNonNull(region, "region").originAndSize();
    transfer(handle.id, isRead, box, pixels, elementSize(pixels), PrimitiveArrays.sizeOf(pixels));
  }

  private native void transfer(
      long image, boolean isRead, long[] region, Object array, int width, long size);

  private static native long zeroed(
      long queue,
      int kind,
      int order,
      int dataType,
      int pixelSize,
      int width,
      int height,
      int depth);
}
