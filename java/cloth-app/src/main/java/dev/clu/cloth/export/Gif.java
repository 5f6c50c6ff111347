package dev.clu.cloth.export;

import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Viewport;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.DataBufferByte;
import java.awt.image.IndexColorModel;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.ImageWriter;
import javax.imageio.metadata.IIOMetadata;
import javax.imageio.metadata.IIOMetadataNode;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/**
 * An animated GIF that loops. ImageIO encodes each frame in memory; it goes into the file with the
 * closing byte after it, so the file is whole whenever writing stops.
 */
final class Gif implements Export {
  static final Viewport SIZE = new Viewport(480, 336, 2);

  /** GIF counts hundredths of a second, and five of those are exactly three frames. */
  private static final int FRAMES_A_PICTURE = 3;

  private static final String DELAY = "5";
  private static final byte[] TRAILER = {0x3b};
  private static final int TRANSPARENT = Palette.SIZE;

  /** A pixel is left as it is while {@link Palette#distance} to the truth is under this. */
  private static final int TOLERANCE = 12;

  private final Path file;
  private final Supplier<Picture> camera;
  private final RandomAccessFile out;
  private final ImageWriter encoder = ImageIO.getImageWritersByFormatName("gif").next();
  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();
  private final ImageOutputStream stream = new MemoryCacheImageOutputStream(encoded);

  /** What a viewer shows after the pictures so far. */
  private final int[] shown = new int[SIZE.width() * SIZE.height()];

  private int frames;
  private long length;

  Gif(Path file, Supplier<Picture> camera) throws IOException {
    this.file = file;
    this.camera = camera;
    encoder.setOutput(stream);
    encoder.prepareWriteSequence(null);
    out = new RandomAccessFile(file.toFile(), "rw");
  }

  @Override
  public void addFrame() throws IOException {
    if (frames % FRAMES_A_PICTURE == 0) {
      BufferedImage image = changes(camera.get());
      encoder.writeToSequence(new IIOImage(image, null, metadata(image)), null);
      stream.flush();
      append(encoded.toByteArray());
      encoded.reset();
    }
    frames++;
  }

  private void append(byte[] picture) throws IOException {
    try {
      out.seek(length);
      out.write(picture);
      out.write(TRAILER);
      length += picture.length;
    } finally {
      out.setLength(length + TRAILER.length);
      out.seek(length);
      out.write(TRAILER);
    }
  }

  /** Pixels that haven't changed are transparent, which takes little room and stops flicker. */
  private BufferedImage changes(Picture picture) {
    Palette palette = new Palette(picture);
    IndexColorModel colours =
        new IndexColorModel(
            Byte.SIZE,
            Palette.SIZE + 1,
            Arrays.copyOf(palette.colours, Palette.SIZE + 1),
            0,
            false,
            TRANSPARENT,
            DataBuffer.TYPE_BYTE);
    BufferedImage image =
        new BufferedImage(SIZE.width(), SIZE.height(), BufferedImage.TYPE_BYTE_INDEXED, colours);
    byte[] indexes = ((DataBufferByte) image.getRaster().getDataBuffer()).getData();
    int[] pixels = picture.pixels();
    for (int i = 0; i < pixels.length; i++) {
      int index = palette.indexOf(pixels[i]);
      int error = Palette.distance(shown[i], pixels[i]);
      boolean stays =
          frames > 0 && error <= Palette.distance(palette.colours[index], pixels[i]) + TOLERANCE;
      indexes[i] = (byte) (stays ? TRANSPARENT : index);
      shown[i] = stays ? shown[i] : palette.colours[index];
    }
    return image;
  }

  private IIOMetadata metadata(BufferedImage image) throws IOException {
    IIOMetadata metadata = encoder.getDefaultImageMetadata(new ImageTypeSpecifier(image), null);
    String format = metadata.getNativeMetadataFormatName();
    IIOMetadataNode root = (IIOMetadataNode) metadata.getAsTree(format);
    IIOMetadataNode control =
        (IIOMetadataNode) root.getElementsByTagName("GraphicControlExtension").item(0);
    control.setAttribute("delayTime", DELAY);
    control.setAttribute("disposalMethod", "doNotDispose");
    ((IIOMetadataNode) root.getElementsByTagName("ImageDescriptor").item(0))
        .setAttribute("interlaceFlag", "FALSE");
    if (frames == 0) {
      IIOMetadataNode loop = new IIOMetadataNode("ApplicationExtension");
      loop.setAttribute("applicationID", "NETSCAPE");
      loop.setAttribute("authenticationCode", "2.0");
      loop.setUserObject(new byte[] {1, 0, 0});
      root.appendChild(new IIOMetadataNode("ApplicationExtensions")).appendChild(loop);
    }
    metadata.setFromTree(format, root);
    return metadata;
  }

  @Override
  public String describe() {
    return file.toAbsolutePath().toString();
  }

  @Override
  public void close() throws IOException {
    encoder.dispose();
    out.close();
  }
}
