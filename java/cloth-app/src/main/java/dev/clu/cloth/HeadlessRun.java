package dev.clu.cloth;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.export.Export;
import dev.clu.cloth.export.Png;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.solver.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A run with no window: it simulates as fast as it can, writes files, and says what it did. */
final class HeadlessRun implements AutoCloseable {
  private final Run solver;
  private final PrintWriter out;
  private final Consumer<String> warnings;
  private final Predicate<Path> isInput;
  private final ShutdownGuard shutdownGuard = new ShutdownGuard();
  private @Nullable Renderer renderer;
  private long simulationNanos;

  HeadlessRun(Run solver, PrintWriter out, Consumer<String> warnings, Predicate<Path> isInput) {
    this.warnings = warnings;
    this.isInput = isInput;
    this.solver = solver;
    this.out = out;
  }

  void run(int frames, @Nullable Path export, @Nullable Path screenshot) {
    // A driver may compile at the first launch, so one step is taken before the timing starts.
    solver.step(1);
    solver.requireFinite();
    solver.reset();
    try (Export frameFiles =
        export != null ? Export.open(export, solver, this::draw, isInput) : null) {
      simulate(frames, frameFiles);
      if (frameFiles != null) {
        out.println("Wrote " + frameFiles.describe());
      }
    } catch (IOException e) {
      throw Failure.writing(requireNonNull(export), e);
    }
    if (frames > 0) {
      reportSpeed(frames);
    }
    if (screenshot != null) {
      screenshot(screenshot);
    }
  }

  private void simulate(int frames, @Nullable Export export) throws IOException {
    ShutdownGuard.Write addFrame = export != null ? export::addFrame : () -> {};
    try (Progress progress = new Progress(Progress.isOnTerminal() ? out : null, frames)) {
      shutdownGuard.protect(addFrame);
      solver.takeWarnings().forEach(warnings);
      for (int done = 0; done < frames; done++) {
        long start = System.nanoTime();
        solver.step(solver.stepsLeftInFrame());
        solver.requireFinite();
        simulationNanos += System.nanoTime() - start;
        shutdownGuard.protect(addFrame);
        solver.takeWarnings().forEach(warnings);
        progress.reached(done + 1);
      }
    }
  }

  private Picture draw(Viewport viewport) {
    if (renderer == null) {
      renderer = Renderer.of(solver);
    }
    return renderer.draw(Camera.of(solver.scene().view()), viewport);
  }

  private void screenshot(Path file) {
    Picture picture = draw(Viewport.SCREENSHOT);
    try {
      shutdownGuard.protect(() -> Png.write(picture, file));
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    out.println("Wrote " + file.toAbsolutePath());
  }

  private void reportSpeed(int frames) {
    double seconds = simulationNanos * 1e-9;
    double particleSteps =
        (double) frames * solver.timing().stepsPerFrame() * solver.scene().particles();
    out.printf(
        Locale.ROOT,
        "Frame %d after %.2f s: %.1f frames a second, %.2f x real time, %,.1f million"
            + " particle-steps a second%n",
        frames,
        seconds,
        frames / seconds,
        frames * solver.timing().frameSeconds() / seconds,
        particleSteps / seconds / 1e6);
  }

  @Override
  public void close() {
    if (renderer != null) {
      renderer.close();
    }
    shutdownGuard.close();
  }
}
