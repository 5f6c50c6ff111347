package dev.clu.cloth.export;

import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.solver.Run;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A file, or a series of them, that takes a scene's frames one by one and keeps none in memory. */
public interface Export extends Closeable {
  /** The kinds of export, by the ending of the file's name. */
  enum Format {
    PC2,
    OBJ,
    PNG,
    GIF;

    public static Optional<Format> of(Path file) {
      String name = file.toString().toLowerCase(Locale.ROOT);
      return Stream.of(values())
          .filter(format -> name.endsWith("." + format.name().toLowerCase(Locale.ROOT)))
          .findAny();
    }
  }

  /** Adds the solver's present state. If that fails, all earlier frames can still be read. */
  void addFrame() throws IOException;

  /** Returns what has been written, for the user. */
  String describe();

  @Override
  default void close() throws IOException {}

  /**
   * Starts an export of the kind that {@code file} ends in.
   *
   * @param camera draws the solver's present state at the size that it is given
   * @param isInput tells the files that the scene reads
   */
  static Export open(
      Path file, Run solver, Function<Viewport, Picture> camera, Predicate<Path> isInput)
      throws IOException {
    SceneSpec scene = solver.scene();
    return switch (Format.of(file).orElseThrow()) {
      case PC2 -> new PointCache(file, scene, solver::positions, isInput);
      case OBJ ->
          new NumberedFiles(
              file, out -> new ObjWriter(scene, file).write(solver.positions(), true, out));
      case PNG -> new NumberedFiles(file, out -> Png.write(camera.apply(Viewport.SCREENSHOT), out));
      case GIF -> new Gif(file, () -> camera.apply(Gif.SIZE));
    };
  }
}
