package dev.clu.cli;

import dev.clu.CLTrace;
import dev.clu.cli.timeline.Canvas;
import dev.clu.cli.timeline.PngCanvas;
import dev.clu.cli.timeline.SvgCanvas;
import dev.clu.cli.timeline.Timeline;
import dev.clu.cli.timeline.TrackCensus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code clu trace}: prints the table of a saved trace, and draws its timeline. */
@Command(name = "trace", description = "Shows where the time went in a saved trace.")
final class TraceCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "FILE", description = "What -Dclu.trace=FILE wrote.")
  Path file;

  @Option(
      names = "--picture",
      paramLabel = "FILE",
      description = "Draws the timeline, as a .png or .svg file.")
  @Nullable Path picture;

  @Option(
      names = "--from",
      paramLabel = "MS",
      description = "Starts the picture this many milliseconds into the trace.")
  double from;

  @Option(names = "--to", paramLabel = "MS", description = "Ends the picture there.")
  double to = Double.POSITIVE_INFINITY;

  @Override
  public Integer call() {
    if (picture == null) {
      require(from == 0 && to == Double.POSITIVE_INFINITY, "--from and --to need --picture");
      print(CLTrace.read(file));
      return ExitCode.OK;
    }
    String name = picture.toString().toLowerCase(Locale.ROOT);
    require(
        name.endsWith(".png") || name.endsWith(".svg"),
        "the picture's name must end in .png or .svg");
    require(from >= 0 && from < to, "--from must be at least 0, and less than --to");
    String module = name.endsWith(".png") ? "java.desktop" : "java.xml";
    if (ModuleLayer.boot().findModule(module).isEmpty()) {
      throw new IllegalArgumentException(
          "this Java runtime can't draw " + picture + ", since it lacks the module " + module);
    }

    // The first reading finds the trace's length and its busiest tracks, so that the second has to
    // keep no more than can be seen.
    TrackCensus census = new TrackCensus(from * 1e6, to * 1e6);
    CLTrace trace = CLTrace.read(file, census::add);
    double end = trace.getWallTime().toNanos() / 1e6;
    require(from < end || from == 0, "--from is past the end of the trace, at " + end + " ms");
    print(trace);
    Timeline timeline = new Timeline(census, from * 1e6, Math.min(to, end) * 1e6);
    CLTrace.read(file, timeline::add);
    save(timeline, name.endsWith(".png"), picture);
    return ExitCode.OK;
  }

  private void require(boolean condition, String otherwise) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), otherwise);
    }
  }

  private void print(CLTrace trace) {
    trace.toString().lines().forEach(spec.commandLine().getOut()::println);
    spec.commandLine().getOut().flush();
  }

  private void save(Timeline timeline, boolean isPng, Path target) {
    int height = timeline.height();
    Canvas canvas =
        isPng ? new PngCanvas(Timeline.WIDTH, height) : new SvgCanvas(Timeline.WIDTH, height);
    timeline.draw(canvas);
    try {
      if (Files.exists(target) && Files.isSameFile(target, file)) {
        throw new IllegalArgumentException("the picture would replace the trace " + file);
      }
      Files.write(target, canvas.toBytes());
    } catch (IOException e) {
      throw new IllegalArgumentException("can't write " + target + ": " + e, e);
    }
  }
}
