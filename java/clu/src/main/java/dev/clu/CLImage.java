package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.Handle;
import java.util.Arrays;
import java.util.List;

/**
 * An image in a device's memory. Reads and writes move pixels row after row, and block as a
 * buffer's do. They take an array of the channels' type, of bytes, or of ints for 4-byte pixels; or
 * the {@code remaining()} elements of such an NIO buffer, whose position doesn't change.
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
    IMAGE_2D_ARRAY(0x10F3, "image2d_array_t"),
    /** {@code image1d_t}. */
    IMAGE_1D(0x10F4, "image1d_t"),
    /** {@code image1d_array_t}, whose layers count as its rows. */
    IMAGE_1D_ARRAY(0x10F5, "image1d_array_t"),
    /** {@code image1d_buffer_t}; see {@link CLBuffer#asImage}. */
    IMAGE_1D_BUFFER(0x10F6, "image1d_buffer_t");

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

  /** A format in OpenCL's constants. */
  private record FormatCodes(int channelOrder, int channelType) {}

  final Handle handle;
  private final Kind kind;
  private final CLImageFormat format;
  private final int width;
  private final int height;
  private final int depth;

  private CLImage(long id, Kind kind, CLImageFormat format, int width, int height, int depth) {
    handle = new Handle(id, CLImage.class);
    this.kind = kind;
    this.format = format;
    this.width = width;
    this.height = height;
    this.depth = depth;
  }

  static CLImage zeroed(
      CLU clu, Kind kind, CLImageFormat format, int width, int height, int depth) {
    Handle home = clu.getCommandQueue().handle;
    int order = requireNonNull(format, "format").channels().code;
    int type = format.encoding().code;
    int pixelSize = format.pixelSize();
    long id =
        Allocations.withRoom(
            () -> createZeroed(home, kind.code, order, type, pixelSize, width, height, depth));
    return new CLImage(id, kind, format, width, height, depth);
  }

  static CLImage over(CLBuffer<?> buffer, CLImageFormat format) {
    long pixels = buffer.getType().bytesIn(buffer.getLength()) / format.pixelSize();
    if (pixels > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(buffer + " has more pixels than an image may; slice it");
    }
    long id =
        createOver(
            buffer.handle, format.channels().code, format.encoding().code, format.pixelSize());
    return new CLImage(id, Kind.IMAGE_1D_BUFFER, format, (int) pixels, 1, 1);
  }

  static List<CLImageFormat> formats(CLContext context, Kind kind, CLAccess access) {
    return Arrays.stream(listFormats(context.handle, kind.code, access))
        .flatMap(codes -> CLImageFormat.of(codes.channelOrder, codes.channelType).stream())
        .distinct()
        .toList();
  }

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

  /** Returns its slices or layers; 1 for a 1D or 2D image. */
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
    ImageCommands.transfer(true, this, whole(), pixels);
    return pixels;
  }

  /**
   * Copies the pixels of {@code region}, such as {@code CLRect.of(16, 16).at(32, 8)}, to an array.
   *
   * @throws IllegalArgumentException if {@code pixels} is not an array of the right type and length
   * @throws IndexOutOfBoundsException if the region is not inside the image
   */
  public void read(CLRect region, Object pixels) {
    ImageCommands.transfer(true, this, region, pixels);
  }

  /**
   * Replaces its pixels.
   *
   * @throws IllegalArgumentException if {@code pixels} is not an array of the right type and length
   */
  public void write(Object pixels) {
    ImageCommands.transfer(false, this, whole(), pixels);
  }

  /** Replaces the pixels of {@code region}, by the rules of {@link #read(CLRect, Object)}. */
  public void write(CLRect region, Object pixels) {
    ImageCommands.transfer(false, this, region, pixels);
  }

  /** Returns its {@code cl_mem}, for other bindings. Don't release it. */
  public long getHandle() {
    return handle.driverAddress();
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

  private static native long createZeroed(
      Handle queue,
      int kind,
      int channelOrder,
      int channelType,
      long pixelSize,
      int width,
      int height,
      int depth);

  private static native long createOver(
      Handle buffer, int channelOrder, int channelType, long pixelSize);

  private static native FormatCodes[] listFormats(Handle context, int kind, CLAccess access);
}
