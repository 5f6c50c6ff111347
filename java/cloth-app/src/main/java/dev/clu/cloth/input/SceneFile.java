package dev.clu.cloth.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.scene.SceneSpec;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A scene as it is written, built in or the user's, from which it can be made at any size. */
public final class SceneFile {
  /** The first is the default. */
  public static final List<String> BUILT_IN =
      List.of(
          "ball",
          "tablecloth",
          "flag",
          "curtain",
          "ribbon",
          "hang",
          "cape",
          "dress",
          "twist",
          "drape");

  static final int MAX_MEBIBYTES = 1;

  private final String name;
  private final String text;
  private final Table tables;
  private final Meshes meshes;
  private final @Nullable Path mesh;

  /** Null unless it was read from a file. */
  private final @Nullable Path source;

  private SceneFile(
      String name,
      String text,
      Table tables,
      Meshes meshes,
      @Nullable Path mesh,
      @Nullable Path source) {
    this.text = text;
    this.source = source;
    this.name = name;
    this.tables = tables;
    this.meshes = meshes;
    this.mesh = mesh;
  }

  /** Opens a built-in scene by its name, or else a file. */
  public static SceneFile find(String nameOrPath, Consumer<String> warnings) {
    String name = nameOrPath.toLowerCase(Locale.ROOT);
    if (BUILT_IN.contains(name)) {
      return parse(name, builtInText(name), Path.of(""), warnings);
    } else if (name.endsWith(".toml")) {
      return read(Path.of(nameOrPath), warnings);
    }
    String advice =
        name.endsWith(".obj")
            ? "a mesh goes after --mesh"
            : "give a .toml file, or one of " + String.join(", ", BUILT_IN);
    throw new Failure("there is no scene '" + nameOrPath + "'; " + advice);
  }

  private static SceneFile read(Path file, Consumer<String> warnings) {
    StringWriter text = new StringWriter();
    try (Reader reader = UserFile.open(file, MAX_MEBIBYTES)) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw Failure.reading(file, e);
    }
    if (text.toString().isBlank()) {
      throw new Failure(file + " is empty");
    }
    Path folder = Objects.requireNonNullElse(file.getParent(), Path.of(""));
    SceneFile parsed = parse(file.toString(), text.toString(), folder, warnings);
    return new SceneFile(parsed.name, parsed.text, parsed.tables, parsed.meshes, null, file);
  }

  /** Reads a scene's text. Its meshes are looked for in {@code folder}. */
  public static SceneFile parse(String name, String text, Path folder, Consumer<String> warnings) {
    Table tables = Table.parse(name, text.startsWith("\ufeff") ? text.substring(1) : text);
    return new SceneFile(name, text, tables, new Meshes(folder, warnings), null, null);
  }

  /** Returns the text of one of {@link #BUILT_IN}. */
  public static String builtInText(String name) {
    try (InputStream in =
        SceneFile.class.getResourceAsStream("/dev/clu/cloth/scenes/" + name + ".toml")) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the scene with this mesh dropped on its colliders, in place of its own cloth. */
  public SceneFile withMesh(Path file) {
    return new SceneFile(file.toString(), text, tables, meshes, file, source);
  }

  /** Returns it as its files are now. One that has none is returned as it is. */
  public SceneFile reread() {
    SceneFile fresh =
        source != null
            ? read(source, meshes.warnings())
            : mesh != null ? parse(name, text, meshes.resolve(""), meshes.warnings()) : this;
    return mesh != null ? fresh.withMesh(mesh) : fresh;
  }

  /** Returns whether the scenes made so far have read a mesh or a cache from this file. */
  public boolean reads(Path file) {
    return meshes.reads(file);
  }

  public boolean hasTextOf(SceneFile other) {
    return text.equals(other.text);
  }

  /** Returns its name without any folders. */
  public String shortName() {
    Path file = mesh != null ? mesh : source;
    return file == null ? name : String.valueOf(file.getFileName());
  }

  /**
   * Returns the text of a file in {@code folder} that gives this scene as it is playing: at this
   * size, and with the wind and the first material of {@code playing}. It has none of the comments.
   */
  public String tuned(SceneSpec playing, @Nullable Integer size, Path folder) {
    return TunedScene.text(tables, meshes, mesh, playing, size, folder);
  }

  /**
   * Makes the scene, with {@code size} particles along its sheet's longer side if that is given.
   */
  public SceneSpec scene(@Nullable Integer size) {
    return SceneTables.read(tables, meshes, size, mesh);
  }

  @Override
  public String toString() {
    return name;
  }
}
