package dev.clu.cloth.export;

import dev.clu.cloth.geometry.Faces;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Sheet;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cloth's share of an OBJ file. A mesh keeps its author's vertices, faces, texture coordinates,
 * groups and materials, in their order; a sheet has a vertex for each particle, and a quad for each
 * cell.
 */
final class ObjPart {
  /** How many of each thing come before a part. */
  record Start(int particle, int vertex, int uv) {}

  private final ClothSpec cloth;
  private final @Nullable Model model;
  private final Start start;

  ObjPart(ClothSpec cloth, Start start) {
    this.cloth = cloth;
    this.start = start;
    model = cloth.shape() instanceof Garment garment ? garment.model() : null;
  }

  Start end() {
    int particles = cloth.shape().particles();
    return new Start(
        start.particle + particles,
        start.vertex + vertexCount(),
        start.uv + (model != null ? model.faces().uvCount() : particles));
  }

  private int vertexCount() {
    return model != null ? model.vertexCount() : cloth.shape().particles();
  }

  /** Returns the names in its statements of one kind. */
  Stream<String> names(String keyword) {
    return model == null
        ? Stream.empty()
        : model.faces().labels().stream()
            .filter(label -> label.keyword().equals(keyword))
            .map(Faces.Label::name);
  }

  /** Fills in its vertices among the file's. One that has no particle stays where it was. */
  void place(float[] particles, float[] vertices) {
    for (int v = 0; v < vertexCount(); v++) {
      int particle = model != null ? model.welded(v) : v;
      Vec3 point =
          model != null && particle == Model.UNUSED
              ? model.vertex(v)
              : Vec3.at(particles, start.particle + particle);
      point.store(vertices, 3 * (start.vertex + v));
    }
  }

  /** Writes all but its vertices, given those of the file. */
  void write(float[] vertices, boolean showsTears, Writer out) throws IOException {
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
      out.write("l " + (start.vertex + v + 1) + " " + (start.vertex + v + 1) + "\n");
    }
  }

  private void writeFaces(Faces faces, Predicate<int[]> isShown, Writer out) throws IOException {
    for (int uv = 0; uv < faces.uvCount(); uv++) {
      writeUv(faces.u(uv), faces.v(uv), out);
    }
    List<Faces.Label> labels = faces.labels();
    for (int face = 0, next = 0; face < faces.count(); face++) {
      for (; next < labels.size() && labels.get(next).face() == face; next++) {
        Faces.Label label = labels.get(next);
        if (!label.keyword().equals("mtllib")) {
          // Blender would split the mesh at each object, and the point cache would then fit no
          // piece.
          out.write(
              (label.keyword().equals("o") ? "g" : label.keyword()) + " " + label.name() + "\n");
        }
      }
      if (isShown.test(faces.vertices(face))) {
        writeFace(faces.vertices(face), faces.uvsOf(face), out);
      }
    }
  }

  private void writeCells(Sheet sheet, Predicate<int[]> isShown, Writer out) throws IOException {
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

  private void writeFace(int[] vertices, int @Nullable [] uvs, Writer out) throws IOException {
    StringBuilder line = new StringBuilder("f");
    for (int k = 0; k < vertices.length; k++) {
      line.append(' ')
          .append(start.vertex + vertices[k] + 1)
          .append(uvs != null ? "/" + (start.uv + uvs[k] + 1) : "");
    }
    out.append(line.append('\n'));
  }

  private boolean isTorn(int[] face, float[] vertices) {
    for (int k = 0; k < face.length; k++) {
      int from = face[k];
      int to = face[(k + 1) % face.length];
      double rest =
          model != null ? model.vertex(from).distanceTo(model.vertex(to)) : cloth.shape().spacing();
      if (Vec3.at(vertices, start.vertex + from).distanceTo(Vec3.at(vertices, start.vertex + to))
          > rest * (1 + cloth.tearStrain())) {
        return true;
      }
    }
    return false;
  }
}
