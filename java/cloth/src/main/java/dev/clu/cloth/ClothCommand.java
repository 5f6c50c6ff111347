package dev.clu.cloth;

import dev.clu.CLU;
import dev.clu.cloth.scene.BuiltInScene;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.solver.Solver;
import dev.clu.cloth.window.ClothWindow;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.Callable;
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
      "Simulates and draws a sheet of cloth with OpenCL.",
      "In the window, drag to orbit, scroll to zoom, press Space to pause and R to reset. "
          + "With no display, it writes a picture instead."
    })
final class ClothCommand implements Callable<Integer> {
  private static final String DEFAULT_PICTURE = "cloth.png";

  @Spec private CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "SCENE", description = "ball (default), hang or drape.")
  private String sceneName = BuiltInScene.BALL.toString();

  @Option(
      names = "--frames",
      paramLabel = "N",
      description =
          "Frames to simulate, at 60 a second. Default: 180, or 60 for drape. "
              + "The window pauses after N, and otherwise plays on.")
  private @Nullable Integer frames;

  @Option(
      names = "--headless",
      description = "Open no window. With no other output, write " + DEFAULT_PICTURE + ".")
  private boolean headless;

  @Option(
      names = "--export",
      paramLabel = "FILE.pc2",
      description = "Write the start and every frame as a point cache. Opens no window.")
  private @Nullable Path export;

  @Option(
      names = "--screenshot",
      paramLabel = "FILE.png",
      description = "Write a picture of the last frame. Opens no window.")
  private @Nullable Path screenshot;

  @Mixin private final SharedOptions options = new SharedOptions();

  @Override
  public Integer call() throws Failure, InterruptedException {
    BuiltInScene chosen = findScene();
    if (frames != null && frames < 0) {
      throw mistake("--frames must be 0 or more, but is " + frames);
    }
    boolean filesWanted = export != null || screenshot != null;
    boolean windowed = !headless && !filesWanted && canOpenWindow();
    Path picture = filesWanted || windowed ? screenshot : Path.of(DEFAULT_PICTURE);
    checkOutput("--export", export, ".pc2");
    checkOutput("--screenshot", picture, ".png");

    Scene scene = chosen.withSize(options.size != null ? options.size : chosen.defaultSize());
    String title = chosen + ", " + scene.size() + " x " + scene.size() + " particles";
    try (CLU clu = options.openDevice();
        Solver solver = new Solver(clu, scene)) {
      if (windowed) {
        ClothWindow.play(clu, solver, "CLU cloth: " + title, frames != null ? frames : -1);
      } else {
        PrintWriter out = spec.commandLine().getOut();
        out.println("Simulating " + title + ", on " + clu.getDevice().getName());
        new Recording(clu, solver, out)
            .run(frames != null ? frames : chosen.defaultFrames(), export, picture);
      }
    } catch (OutOfMemoryError e) {
      throw Failure.outOfMemory(e);
    }
    return 0;
  }

  private BuiltInScene findScene() {
    for (BuiltInScene scene : BuiltInScene.values()) {
      if (scene.toString().equalsIgnoreCase(sceneName)) {
        return scene;
      }
    }
    throw mistake(
        "there is no scene '"
            + sceneName
            + "'; the scenes are "
            + Arrays.toString(BuiltInScene.values()));
  }

  /** Looks for the module first: without it, even loading {@link ClothWindow} would fail. */
  private static boolean canOpenWindow() {
    return ModuleLayer.boot().findModule("java.desktop").isPresent() && ClothWindow.canOpen();
  }

  /** Refuses an output that is bound to fail, before any time is spent or any file is replaced. */
  private void checkOutput(String option, @Nullable Path file, String ending) {
    if (file == null) {
      return;
    }
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(ending)) {
      throw mistake(
          option + " needs a file whose name ends in " + ending + ", but got '" + file + "'");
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
