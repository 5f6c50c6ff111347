package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Vec3;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** The samples of a PC2 file, as positions at any time. docs/cloth.md has the format. */
final class PointCacheFile {
  static final int MAX_MEBIBYTES = 512;

  private static final byte[] MAGIC = "POINTCACHE2\0".getBytes(StandardCharsets.US_ASCII);
  private static final int HEADER_SIZE = 32;

  private final float[][] samples;
  private final double framesPerSample;

  /** Reads a cache for a mesh, and keeps the vertices of its surface, placed as the mesh is. */
  PointCacheFile(Path file, Meshes.Placed mesh) {
    try (InputStream in = new BufferedInputStream(UserFile.openBytes(file, MAX_MEBIBYTES))) {
      ByteBuffer header =
          ByteBuffer.wrap(in.readNBytes(HEADER_SIZE)).order(ByteOrder.LITTLE_ENDIAN);
      int vertices = mesh.model().vertexCount();
      samples = new float[samplesIn(file, header, vertices)][];
      float rate = header.getFloat(24);
      framesPerSample = rate > 0 && Float.isFinite(rate) ? rate : 1;
      int[] sources = mesh.model().sources();
      float[] all = new float[3 * vertices];
      for (int sample = 0; sample < samples.length; sample++) {
        byte[] bytes = in.readNBytes(Float.BYTES * all.length);
        if (bytes.length < Float.BYTES * all.length) {
          throw new Failure(file + " was cut short while it was being read");
        }
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().get(all);
        samples[sample] = new float[3 * sources.length];
        for (int i = 0; i < sources.length; i++) {
          Vec3 point = mesh.move().apply(Vec3.at(all, sources[i]));
          if (!(point.length() <= Table.MAX_COORDINATE)) {
            throw new Failure(
                file
                    + " has vertex "
                    + (sources[i] + 1)
                    + " at "
                    + Arrays.toString(point.toFloats())
                    + " in sample "
                    + (sample + 1));
          }
          point.store(samples[sample], 3 * i);
        }
      }
    } catch (IOException e) {
      throw Failure.reading(file, e);
    }
  }

  /**
   * Returns the number of samples, after checking the header against the mesh and the file's size.
   */
  private static int samplesIn(Path file, ByteBuffer header, int vertices) throws IOException {
    int known = Math.min(header.limit(), MAGIC.length);
    if (!header.slice(0, known).equals(ByteBuffer.wrap(MAGIC, 0, known))) {
      throw new Failure(file + " is not a PC2 point cache");
    } else if (header.limit() < HEADER_SIZE) {
      throw new Failure(
          file + " is cut short: it has " + header.limit() + " bytes, which is not even a header");
    } else if (header.getInt(12) != 1) {
      throw new Failure(
          file + " is of version " + header.getInt(12) + " of PC2, and only version 1 is known");
    } else if (header.getInt(16) != vertices) {
      throw new Failure(
          file
              + " has "
              + header.getInt(16)
              + " vertices, but its mesh has "
              + vertices
              + "; export both from one object, with the same modifiers");
    }
    int promised = header.getInt(28);
    long present = (Files.size(file) - HEADER_SIZE) / (3L * Float.BYTES * vertices);
    if (promised < 1) {
      throw new Failure(file + " has no samples");
    } else if (present < promised) {
      throw new Failure(
          file + " is cut short: it has " + present + " of its " + promised + " samples");
    }
    return promised;
  }

  /**
   * Returns the positions at a frame, between two samples. After the last they stay, or go on to
   * the first if it {@code loops}.
   */
  float[] at(double frame, boolean loops) {
    double place = frame / framesPerSample;
    place = loops ? place % samples.length : Math.min(place, samples.length - 1);
    float[] from = samples[(int) place];
    float[] to = samples[((int) place + 1) % samples.length];
    double share = place - (int) place;
    return Vec3.pack(from.length / 3, i -> Vec3.at(from, i).towards(Vec3.at(to, i), share));
  }
}
