package dev.clu.cloth.export;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.clu.cloth.draw.Picture;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/** Writes PNG files without ImageIO, which the runtime of a headless GPU host often lacks. */
public final class Png {
  private static final long SIGNATURE = 0x89504e470d0a1a0aL;
  private static final byte BITS_PER_CHANNEL = 8;
  private static final byte COLOUR_TYPE_RGB = 2;

  /** The filter that stores each byte less the one in the pixel to its left. */
  private static final byte FILTER_SUB = 1;

  private Png() {}

  /** Creates or replaces {@code file}. */
  public static void write(Picture picture, Path file) throws IOException {
    AtomicFile.write(file, out -> write(picture, out));
  }

  static void write(Picture picture, OutputStream bytes) throws IOException {
    ByteBuffer header = ByteBuffer.allocate(13).putInt(picture.width()).putInt(picture.height());
    header.put(BITS_PER_CHANNEL).put(COLOUR_TYPE_RGB);
    byte[] data = compress(picture);
    DataOutputStream out = new DataOutputStream(bytes);
    out.writeLong(SIGNATURE);
    writeChunk(out, "IHDR", header.array());
    writeChunk(out, "IDAT", data);
    writeChunk(out, "IEND", new byte[0]);
  }

  private static byte[] compress(Picture picture) throws IOException {
    ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    try (OutputStream out = new DeflaterOutputStream(compressed)) {
      ByteBuffer line = ByteBuffer.allocate(1 + 3 * picture.width());
      for (int y = 0; y < picture.height(); y++) {
        line.clear().put(FILTER_SUB);
        int left = 0;
        for (int x = 0; x < picture.width(); x++) {
          int pixel = picture.pixel(x, y);
          for (int shift = 16; shift >= 0; shift -= 8) {
            line.put((byte) ((pixel >> shift) - (left >> shift)));
          }
          left = pixel;
        }
        out.write(line.array());
      }
    }
    return compressed.toByteArray();
  }

  private static void writeChunk(DataOutputStream out, String type, byte[] data)
      throws IOException {
    byte[] name = type.getBytes(US_ASCII);
    CRC32 checksum = new CRC32();
    checksum.update(name);
    checksum.update(data);
    out.writeInt(data.length);
    out.write(name);
    out.write(data);
    out.writeInt((int) checksum.getValue());
  }
}
