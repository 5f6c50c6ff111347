package dev.clu.cloth;

import dev.clu.CLU;
import dev.clu.cloth.device.Device;
import dev.clu.cloth.export.Export;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.solver.Run;
import dev.clu.cloth.window.ClothWindow;
import dev.clu.cloth.window.Selection;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code cloth}: plays a scene in a window, or simulates it into files. */
@Command(
    name = "cloth",
    subcommands = BenchCommand.class,
    sortOptions = false,
    sortSynopsis = false,
    description = {
      "Simulates and draws cloth with OpenCL.",
      "It plays the scene in a window; with no display, it writes a picture instead."
    })
final class ClothCommand implements Callable<Integer> {
  private static final String DEFAULT_PICTURE = "cloth.png";

  @Spec private CommandSpec spec;

  @Parameters(
      arity = "0..1",
      paramLabel = "SCENE",
      description =
          "A scene file, FILE.toml; or ball (the default), tablecloth, flag, curtain, ribbon, hang,"
              + " cape, dress, twist or drape.")
  private String sceneName = SceneFile.BUILT_IN.get(0);

  @Option(
      names = "--mesh",
      paramLabel = "FILE.obj",
      description = "Drop this mesh on the scene's colliders, in place of its own cloth.")
  private @Nullable Path mesh;

  @Option(
      names = "--frames",
      paramLabel = "N",
      description =
          "Frames to simulate, at 60 a second. Default: the scene's own. "
              + "The window pauses after N, and otherwise plays on.")
  private @Nullable Integer frames;

  @Option(
      names = "--headless",
      description = "Open no window. With no other output, write " + DEFAULT_PICTURE + ".")
  private boolean headless;

  @Option(
      names = "--export",
      paramLabel = "FILE",
      description =
          "Write the start and every frame: FILE.pc2 is a point cache with its mesh beside it,"
              + " FILE.obj and FILE.png are numbered files, and FILE.gif is an animation. Opens no"
              + " window.")
  private @Nullable Path export;

  @Option(
      names = "--screenshot",
      paramLabel = "FILE.png",
      description = "Write a picture of the last frame. Opens no window.")
  private @Nullable Path screenshot;

  @Mixin private final SharedOptions options = new SharedOptions();

  @Override
  public Integer call() throws InterruptedException {
    if (frames != null && frames < 0) {
      throw mistake("--frames must be 0 or more, but is " + frames);
    }
    boolean filesWanted = export != null || screenshot != null;
    boolean windowed = !headless && !filesWanted && hasDesktopModule() && ClothWindow.canOpen();
    Path picture = filesWanted || windowed ? screenshot : Path.of(DEFAULT_PICTURE);
    checkOutput("--export", export, Export.Format.values());
    checkOutput("--screenshot", picture, Export.Format.PNG);
    try {
      SceneFile file = findScene();
      SceneSpec scene = file.scene(options.size);
      if (export != null
          && Export.Format.of(export).orElseThrow() == Export.Format.PC2
          && file.reads(export)) {
        throw mistake("can't write " + export + ": the scene reads it");
      }
      if (windowed) {
        ClothWindow.play(
            new Selection(file, options.size, options.chooseDevice()),
            frames != null ? frames : -1);
      } else {
        runHeadless(file, scene, picture);
      }
    } catch (OutOfMemoryError e) {
      throw Failure.outOfMemory(e);
    }
    return 0;
  }

  private SceneFile findScene() {
    SceneFile file = SceneFile.find(sceneName, this::warn);
    return mesh != null ? file.withMesh(mesh) : file;
  }

  private void warn(String warning) {
    spec.commandLine().getErr().println("cloth: warning: " + warning);
  }

  private void runHeadless(SceneFile file, SceneSpec scene, @Nullable Path picture) {
    PrintWriter out = spec.commandLine().getOut();
    try (CLU clu = options.openDevice();
        Run solver = Run.start(Device.of(clu), scene);
        HeadlessRun headlessRun = new HeadlessRun(solver, out, this::warn, file::reads)) {
      out.printf(
          Locale.ROOT,
          "Simulating %s, %,d particles and %,d steps a frame, on %s%n",
          file,
          scene.particles(),
          solver.timing().stepsPerFrame(),
          clu.getDevice().getName());
      headlessRun.run(frames != null ? frames : scene.frames(), export, picture);
    }
  }

  /**
   * Returns whether the runtime has java.desktop, without which the window's and the GIF writer's
   * classes can't even be loaded.
   */
  private static boolean hasDesktopModule() {
    return ModuleLayer.boot().findModule("java.desktop").isPresent();
  }

  /** Refuses an output that is bound to fail, before any time is spent or any file is replaced. */
  private void checkOutput(String option, @Nullable Path file, Export.Format... formats) {
    if (file == null) {
      return;
    }
    Export.Format format = Export.Format.of(file).filter(List.of(formats)::contains).orElse(null);
    if (format == null) {
      String endings =
          Stream.of(formats)
              .map(each -> "." + each.name().toLowerCase(Locale.ROOT))
              .collect(Collectors.joining(" or "));
      throw mistake(
          option + " needs a file whose name ends in " + endings + ", but got '" + file + "'");
    }
    if (format == Export.Format.GIF && !hasDesktopModule()) {
      throw mistake(
          "a GIF needs Java's module java.desktop, which this runtime lacks; export PNG files");
    }
    Path folder = file.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw mistake("can't write " + file + ": there is no folder " + folder);
    }
    if (Files.isDirectory(file)) {
      throw mistake("can't write " + file + ": it is a folder");
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw mistake("can't write " + file + ": permission denied");
    }
  }

  private ParameterException mistake(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
