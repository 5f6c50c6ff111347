package dev.clu.cloth.export;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/**
 * Streams vertex positions into a PC2 point cache. The header counts a sample only once all of it
 * is written, so the file is readable whenever writing stops.
 */
public final class Pc2Writer implements Closeable {
  private static final int HEADER_BYTES = 32;
  private static final int CHUNK_FLOATS = 1 << 16;

  private final FileChannel channel;
  private final int vertices;
  private final ByteBuffer chunk =
      ByteBuffer.allocate(CHUNK_FLOATS * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
  private int samples;

  /** Creates or replaces {@code file}. */
  public Pc2Writer(Path file, int vertices) throws IOException {
    this.vertices = vertices;
    channel = FileChannel.open(file, CREATE, TRUNCATE_EXISTING, WRITE);
    try {
      writeHeader();
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  /** Adds a sample: x, y and z of each vertex in turn. */
  public void append(float[] positions) throws IOException {
    if (positions.length != 3L * vertices) {
      throw new IllegalArgumentException(
          vertices + " vertices need " + 3L * vertices + " floats, but got " + positions.length);
    }
    long start = HEADER_BYTES + (long) samples * positions.length * Float.BYTES;
    try {
      for (int from = 0; from < positions.length; from += CHUNK_FLOATS) {
        int count = Math.min(CHUNK_FLOATS, positions.length - from);
        chunk.clear().asFloatBuffer().put(positions, from, count);
        writeAt(start + (long) from * Float.BYTES, chunk.limit(count * Float.BYTES));
      }
    } catch (IOException e) {
      channel.truncate(start);
      throw e;
    }
    samples++;
    writeHeader();
  }

  private void writeHeader() throws IOException {
    int version = 1;
    float startFrame = 0;
    float framesPerSample = 1;
    chunk.clear().put("POINTCACHE2\0".getBytes(US_ASCII)).putInt(version).putInt(vertices);
    chunk.putFloat(startFrame).putFloat(framesPerSample).putInt(samples);
    writeAt(0, chunk.flip());
  }

  private void writeAt(long offset, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes, offset + bytes.position());
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
