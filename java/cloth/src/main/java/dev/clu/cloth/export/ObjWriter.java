package dev.clu.cloth.export;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.clu.cloth.geometry.Faces;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.geometry.TriangleMesh;
import dev.clu.cloth.geometry.Vec3;
import dev.clu.cloth.scene.Cloth;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Sheet;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Writes cloth as OBJ. A mesh keeps its author's vertices, faces and texture coordinates, in their
 * order; a sheet has a vertex for each particle, and a quad for each cell.
 */
final class ObjWriter {
  private static final String HEADER = "# Simulated by CLU cloth. Metres, with y up.\n";

  private final Cloth cloth;
  private final @Nullable Model model;

  ObjWriter(Cloth cloth) {
    this.cloth = cloth;
    model = cloth.shape() instanceof Garment garment ? garment.model() : null;
  }

  /** Returns whether this class wrote a file, judging by its first line. */
  static boolean wrote(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return HEADER.equals(new String(in.readNBytes(HEADER.length()), US_ASCII));
    }
  }

  int vertexCount() {
    return model != null ? model.vertexCount() : cloth.shape().particles();
  }

  /** Returns the positions of the file's vertices. One that has no particle stays where it was. */
  float[] vertices(float[] particles) {
    Model source = model;
    return source == null
        ? particles
        : TriangleMesh.pack(
            vertexCount(),
            v ->
                source.welded(v) == Model.UNUSED
                    ? source.vertex(v)
                    : Vec3.at(particles, source.welded(v)));
  }

  /**
   * Writes the cloth as OBJ text. {@code showsTears} leaves out the faces that are stretched past
   * tearing.
   */
  void write(float[] particles, boolean showsTears, OutputStream bytes) throws IOException {
    Writer out = new OutputStreamWriter(bytes, US_ASCII);
    float[] vertices = vertices(particles);
    out.write(HEADER);
    for (int i = 0; i < vertices.length; i += 3) {
      out.write("v " + vertices[i] + " " + vertices[i + 1] + " " + vertices[i + 2] + "\n");
    }
    BitSet used = new BitSet();
    Predicate<int[]> isShown =
        face -> {
          boolean shown = !(showsTears && cloth.tears() && isTorn(face, vertices));
          Arrays.stream(face).filter(vertex -> shown).forEach(used::set);
          return shown;
        };
    if (model != null) {
      writeFaces(model.faces(), isShown, out);
    } else {
      writeCells((Sheet) cloth.shape(), isShown, out);
    }
    // Blender drops a vertex that nothing uses, and then refuses the point cache for its count.
    for (int v = used.nextClearBit(0); v < vertexCount(); v = used.nextClearBit(v + 1)) {
      out.write("l " + (v + 1) + " " + (v + 1) + "\n");
    }
    out.flush();
  }

  private static void writeFaces(Faces faces, Predicate<int[]> isShown, Writer out)
      throws IOException {
    for (int uv = 0; uv < faces.uvCount(); uv++) {
      writeUv(faces.u(uv), faces.v(uv), out);
    }
    for (int face = 0; face < faces.count(); face++) {
      if (isShown.test(faces.vertices(face))) {
        writeFace(faces.vertices(face), faces.uvsOf(face), out);
      }
    }
  }

  private static void writeCells(Sheet sheet, Predicate<int[]> isShown, Writer out)
      throws IOException {
    int columns = sheet.columns();
    for (int i = 0; i < sheet.particles(); i++) {
      writeUv(
          i % columns / (columns - 1.0), 1 - Math.floorDiv(i, columns) / (sheet.rows() - 1.0), out);
    }
    for (int first = 0; first < sheet.particles() - columns; first++) {
      int[] cell = {first, first + columns, first + columns + 1, first + 1};
      if (first % columns < columns - 1 && isShown.test(cell)) {
        writeFace(cell, cell, out);
      }
    }
  }

  private static void writeUv(double u, double v, Writer out) throws IOException {
    out.write("vt " + (float) u + " " + (float) v + "\n");
  }

  private static void writeFace(int[] vertices, int @Nullable [] uvs, Writer out)
      throws IOException {
    StringBuilder line = new StringBuilder("f");
    for (int k = 0; k < vertices.length; k++) {
      line.append(' ').append(vertices[k] + 1).append(uvs != null ? "/" + (uvs[k] + 1) : "");
    }
    out.append(line.append('\n'));
  }

  private boolean isTorn(int[] face, float[] vertices) {
    for (int k = 0; k < face.length; k++) {
      int from = face[k];
      int to = face[(k + 1) % face.length];
      double rest =
          model != null ? model.vertex(from).distanceTo(model.vertex(to)) : cloth.shape().spacing();
      if (Vec3.at(vertices, from).distanceTo(Vec3.at(vertices, to))
          > rest * (1 + cloth.tearStrain())) {
        return true;
      }
    }
    return false;
  }
}
