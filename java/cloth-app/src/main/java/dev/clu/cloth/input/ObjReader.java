package dev.clu.cloth.input;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Faces;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Vec3;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * Reads the vertices, texture coordinates, faces, lines, groups and materials of a Wavefront OBJ
 * file, and skips the rest.
 */
final class ObjReader {
  static final int MAX_MEBIBYTES = 256;
  static final int MAX_CORNERS = 1024;

  private static final int MAX_UVS = 3 * Model.MAX_TRIANGLES;
  private static final double MAX_COORDINATE = 1e9;
  private static final int MAX_QUOTED = 40;

  private final String name;
  private final ObjLines lines;
  private final DoubleStream.Builder coordinates = DoubleStream.builder();
  private final DoubleStream.Builder uvs = DoubleStream.builder();
  private final IntStream.Builder starts = IntStream.builder().add(0);
  private final IntStream.Builder cornerVertices = IntStream.builder();
  private final IntStream.Builder cornerUvs = IntStream.builder();
  private final IntStream.Builder segments = IntStream.builder();
  private final List<Faces.Label> labels = new ArrayList<>();
  private int faceCount;
  private int vertexCount;
  private int uvCount;
  private int cornerCount;
  private int triangleCount;

  /** A face may come before its vertices, so the highest that any names is checked at the end. */
  private int highestVertex;

  private int highestVertexLine;

  private ObjReader(String name, Reader text) {
    this.name = name;
    lines = new ObjLines(name, text);
  }

  static Model read(Path file) {
    try (Reader text = UserFile.open(file, MAX_MEBIBYTES)) {
      return read(file.toString(), text);
    } catch (IOException e) {
      throw Failure.reading(file, e);
    }
  }

  static Model read(String name, Reader text) throws IOException {
    return new ObjReader(name, text).readAll();
  }

  private Model readAll() throws IOException {
    for (List<String> words = lines.next(); !words.isEmpty(); words = lines.next()) {
      List<String> values = words.subList(1, words.size());
      switch (words.get(0)) {
        case "v" -> readVertex(values);
        case "vt" -> readUv(values);
        case "f" -> readFace(values);
        case "l" -> readLine(values);
        case "o", "g", "usemtl" -> label(words.get(0), String.join(" ", values));
        case "mtllib" -> readLibraries(values);
        default -> {}
      }
    }
    if (highestVertex > vertexCount) {
      throw noSuchVertex(highestVertexLine, highestVertex);
    }
    double[] all = coordinates.build().toArray();
    float[] positions =
        Vec3.pack(vertexCount, i -> new Vec3(all[3 * i], all[3 * i + 1], all[3 * i + 2]));
    Faces faces =
        new Faces(
            starts.build().toArray(),
            cornerVertices.build().toArray(),
            cornerUvs.build().toArray(),
            uvs.build().toArray(),
            labels,
            segments.build().toArray());
    Model model = Model.of(positions, faces);
    if (model.surface().triangleCount() == 0) {
      throw new Failure(
          name
              + (faces.count() == 0
                  ? " has no faces; is it an OBJ file?"
                  : " has no face with an area"));
    }
    return model;
  }

  private void label(String keyword, String text) {
    requireAtMost(labels.size() + 1, Model.MAX_TRIANGLES, "groups and materials");
    labels.add(new Faces.Label(faceCount, keyword, text));
  }

  /** The words may be several names, or one name with spaces. */
  private void readLibraries(List<String> words) {
    boolean areSeveral =
        words.stream().allMatch(word -> word.toLowerCase(Locale.ROOT).endsWith(".mtl"));
    (areSeveral ? words : List.of(String.join(" ", words)))
        .forEach(file -> readLibrary(file.replace('\\', '/')));
  }

  /** The library is only passed on, so a name that can't be a file's is no reason to stop. */
  private void readLibrary(String file) {
    try {
      label("mtllib", Path.of(name).resolveSibling(file).toAbsolutePath().normalize().toString());
    } catch (InvalidPathException e) {
      label("mtllib", file);
    }
  }

  /** A weight or a colour may follow the position. */
  private void readVertex(List<String> values) {
    if (values.size() < 3) {
      throw lines.mistake(
          "a vertex needs x, y and z, but this one has " + values.size() + " of them");
    }
    requireAtMost(++vertexCount, Model.MAX_VERTICES, "vertices");
    values.subList(0, 3).forEach(value -> coordinates.add(number(value)));
  }

  /** Texture coordinates are only passed on, so one that makes no sense is no reason to stop. */
  private void readUv(List<String> values) {
    requireAtMost(++uvCount, MAX_UVS, "texture coordinates");
    for (int i = 0; i < 2; i++) {
      double value = i < values.size() ? parse(values.get(i)) : 0;
      uvs.add(Double.isNaN(value) ? 0 : value);
    }
  }

  private void readFace(List<String> corners) {
    if (corners.size() < 3 || corners.size() > MAX_CORNERS) {
      throw lines.mistake(
          "a face needs 3 to " + MAX_CORNERS + " vertices, but this one has " + corners.size());
    }
    triangleCount += corners.size() - 2;
    requireAtMost(triangleCount, Model.MAX_TRIANGLES, "triangles");
    for (String corner : corners) {
      String[] parts = corner.split("/", 3);
      int vertex = integer(parts[0]);
      if (vertex == 0 || vertex < -vertexCount) {
        throw noSuchVertex(lines.line(), vertex);
      } else if (vertex > highestVertex) {
        highestVertex = vertex;
        highestVertexLine = lines.line();
      }
      cornerVertices.add(fromZero(vertex, vertexCount));
      boolean hasUv = parts.length > 1 && !parts[1].isEmpty();
      cornerUvs.add(hasUv ? fromZero(integer(parts[1]), uvCount) : Faces.NO_UV);
    }
    cornerCount += corners.size();
    starts.add(cornerCount);
    faceCount++;
  }

  /** Only cloth of version 2 has a use for lines, so one that makes no sense is refused there. */
  private void readLine(List<String> corners) {
    int[] vertices =
        corners.stream()
            .mapToDouble(corner -> parse(corner.split("/", 2)[0]))
            .mapToInt(index -> fromZero(index == Math.rint(index) ? (int) index : 0, vertexCount))
            .toArray();
    for (int i = 1; i < vertices.length; i++) {
      segments.add(vertices[i - 1]).add(vertices[i]);
    }
  }

  /** OBJ counts from 1, or back from the latest with -1. */
  private static int fromZero(int index, int countSoFar) {
    return index < 0 ? countSoFar + index : index - 1;
  }

  private Failure noSuchVertex(int line, int vertex) {
    return new Failure(name + ": line " + line + " names vertex " + vertex + " of " + vertexCount);
  }

  private void requireAtMost(int count, int limit, String what) {
    if (count > limit) {
      throw lines.mistake("the mesh passes the limit of " + limit + " " + what);
    }
  }

  private int integer(String word) {
    try {
      return Integer.parseInt(word);
    } catch (NumberFormatException e) {
      throw lines.mistake(quoted(word) + " is not an index");
    }
  }

  private double number(String word) {
    double value = parse(word);
    if (Double.isNaN(value)) {
      String advice = word.contains(",") ? "; write a decimal point, and no commas" : "";
      throw lines.mistake(quoted(word) + " is not a number from -1e9 to 1e9" + advice);
    }
    return value;
  }

  /** Returns NaN for what isn't a number in range. */
  private static double parse(String word) {
    try {
      double value = Double.parseDouble(word);
      // Java would also take "1f" and "1d".
      boolean isPlain = !Character.isLetter(word.charAt(word.length() - 1));
      return isPlain && Math.abs(value) <= MAX_COORDINATE ? value : Double.NaN;
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  private static String quoted(String word) {
    return "'" + (word.length() > MAX_QUOTED ? word.substring(0, MAX_QUOTED) + "..." : word) + "'";
  }
}
