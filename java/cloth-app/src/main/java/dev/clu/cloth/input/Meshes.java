package dev.clu.cloth.input;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The OBJ files of one scene. It reads each once, and notes what it ignored or changed. */
final class Meshes {
  /** The range of plausible sizes, in metres. A mesh outside it was made in other units. */
  private static final double SMALLEST = 0.1;

  private static final double LARGEST = 5;

  /** The metres between the colliders and a mesh that is lifted over them. */
  private static final double HEADROOM = 0.1;

  /** A mesh in its scene, with the mesh as its file has it and the move from there. */
  record Placed(Model model, Model unplaced, UnaryOperator<Vec3> move) {}

  private final Path folder;
  private final Consumer<String> warnings;
  private final Map<Path, Model> models = new HashMap<>();
  private final Set<Path> files = new HashSet<>();

  /** {@code folder} is where a scene's relative paths start. */
  Meshes(Path folder, Consumer<String> warnings) {
    this.folder = folder;
    this.warnings = warnings;
  }

  /**
   * Reads a table's {@code mesh}, and places it by {@code scale}, {@code rotation} and {@code
   * centre}.
   */
  Placed placed(Table table) {
    Model model;
    try {
      model = read(folder.resolve(requireNonNull(table.text("mesh"))));
    } catch (Failure | InvalidPathException e) {
      throw table.mistake("mesh", "can't be used: " + e.getMessage());
    }
    double scale = table.number("scale", 1e-6, 1e6, 1);
    Rotation rotation = Rotation.ofDegrees(table.vector("rotation", Vec3.ZERO));
    Model turned = model.moved(point -> rotation.apply(point.times(scale)));
    Bounds bounds = turned.surface().bounds();
    Vec3 centre = table.vector("centre", bounds.centre());
    if (bounds.longestSide() < 1e-3
        || bounds.longestSide() + centre.length() > Table.MAX_COORDINATE) {
      throw table.mistake(
          "mesh",
          String.format(
              Locale.ROOT,
              "is %.3g m across and %.3g m from the origin; use 'scale' and 'centre' to bring it"
                  + " between 1 mm and 10 km",
              bounds.longestSide(),
              centre.length()));
    }
    Vec3 shift = centre.minus(bounds.centre());
    return new Placed(
        turned.moved(point -> point.plus(shift)),
        model,
        point -> rotation.apply(point.times(scale)).plus(shift));
  }

  /**
   * Reads a mesh, and scales or moves it only if that is needed for it to fall on the colliders.
   */
  Model dropped(Path file, World world) {
    Model model = read(file);
    double across = model.surface().bounds().longestSide();
    if (across < SMALLEST || across > LARGEST) {
      warnings.accept(
          String.format(
              Locale.ROOT, "%s is %.3g units across, so it was scaled to 1 m", file, across));
      model = model.moved(point -> point.times(1 / across));
    }
    Bounds own = model.surface().bounds();
    Bounds below = world.bounds();
    Vec3 middle = below.equals(Bounds.EMPTY) ? Vec3.ZERO : below.centre();
    Vec3 aside = middle.minus(own.centre());
    boolean isOver =
        Math.abs(aside.x()) <= own.size().x() / 2 && Math.abs(aside.z()) <= own.size().z() / 2;
    double top =
        Math.max(below.max().y(), world.floor().map(floor -> floor.point().y()).orElse(0.0));
    double clear = own.min().y() - top;
    double lift = clear > 0 && clear < LARGEST ? 0 : HEADROOM - clear;
    Vec3 shift = isOver ? new Vec3(0, lift, 0) : new Vec3(aside.x(), lift, aside.z());
    return model.moved(point -> point.plus(shift));
  }

  Consumer<String> warnings() {
    return warnings;
  }

  /** Returns the file that a key of a table names. */
  Path resolve(String name) {
    return folder.resolve(name);
  }

  PointCacheFile cache(String name, Placed mesh) {
    files.add(resolve(name));
    return new PointCacheFile(resolve(name), mesh);
  }

  boolean reads(Path file) {
    for (Path own : files) {
      try {
        if (Files.isSameFile(own, file)) {
          return true;
        }
      } catch (IOException isMissing) {
        // A file that isn't there can't be lost.
      }
    }
    return false;
  }

  Model read(Path file) {
    files.add(file);
    return models.computeIfAbsent(file, this::readAndReport);
  }

  private Model readAndReport(Path file) {
    Model model = ObjReader.read(file);
    Model.Ignored ignored = model.ignored();
    String counts =
        Stream.of(
                count(ignored.flatTriangles(), "triangle with no area", "triangles with no area"),
                count(ignored.repeatedTriangles(), "repeated triangle", "repeated triangles"),
                count(ignored.vertices(), "unused vertex", "unused vertices"))
            .filter(text -> !text.isEmpty())
            .collect(Collectors.joining(", "));
    if (!counts.isEmpty()) {
      warnings.accept(file + ": ignored " + counts);
    }
    return model;
  }

  private static String count(int count, String one, String several) {
    return count == 0 ? "" : count + " " + (count == 1 ? one : several);
  }
}
