package dev.clu.cloth.export;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.SceneSpec;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Writes a scene's cloths as OBJ, one after another. */
final class ObjWriter {
  private static final String HEADER = "# Simulated by CLU cloth. Metres, with y up.\n";

  private final SceneSpec scene;
  private final Path folder;
  private final List<ObjPart> parts = new ArrayList<>();

  /** {@code file} is where the text will go, since it names material libraries from there. */
  ObjWriter(SceneSpec scene, Path file) {
    this.scene = scene;
    folder = requireNonNull(file.toAbsolutePath().normalize().getParent());
    ObjPart.Start start = new ObjPart.Start(0, 0, 0);
    for (ClothSpec cloth : scene.cloths()) {
      ObjPart part = new ObjPart(cloth, start);
      parts.add(part);
      start = part.end();
    }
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
    return parts.get(parts.size() - 1).end().vertex();
  }

  /** Returns the positions of the file's vertices, given those of all particles. */
  float[] vertices(float[] particles) {
    float[] vertices = new float[3 * vertexCount()];
    parts.forEach(part -> part.place(particles, vertices));
    return vertices;
  }

  /** {@code showsTears} leaves out the faces that are stretched past tearing. */
  void write(float[] particles, boolean showsTears, OutputStream bytes) throws IOException {
    Writer out = new OutputStreamWriter(bytes, UTF_8);
    float[] vertices = vertices(particles);
    out.write(HEADER);
    for (String library :
        parts.stream().flatMap(part -> part.names("mtllib")).distinct().toList()) {
      out.write("mtllib " + oneLine(fromFolder(library)) + "\n");
    }
    for (int i = 0; i < vertices.length; i += 3) {
      out.write("v " + vertices[i] + " " + vertices[i + 1] + " " + vertices[i + 2] + "\n");
    }
    boolean hasMaterials =
        parts.stream().flatMap(part -> part.names("usemtl")).findAny().isPresent();
    for (int i = 0; i < parts.size(); i++) {
      if (parts.size() > 1) {
        out.write("g " + oneLine(requireNonNull(scene.script()).names().get(i)) + "\n");
        // This is Blender's name for no material. The last cloth's would otherwise go on.
        out.write(hasMaterials && i > 0 ? "usemtl (null)\n" : "");
      }
      parts.get(i).write(vertices, showsTears, out);
    }
    out.flush();
  }

  private String fromFolder(String library) {
    try {
      return folder.relativize(Path.of(library)).toString().replace(File.separatorChar, '/');
    } catch (IllegalArgumentException hasNoRelativePath) {
      return library;
    }
  }

  /** Replaces what would end a statement, or continue it on the next line. */
  private static String oneLine(String text) {
    return text.replaceAll("\\p{Cntrl}|#(?!\\S)|\\\\$", "_");
  }
}
