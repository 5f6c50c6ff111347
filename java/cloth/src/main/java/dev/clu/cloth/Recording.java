package dev.clu.cloth;

import dev.clu.CLU;
import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.export.Pc2Writer;
import dev.clu.cloth.export.Png;
import dev.clu.cloth.scene.Scene;
import dev.clu.cloth.solver.Solver;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A run with no window: it simulates as fast as it can, writes files, and says what it did. */
final class Recording {
  private static final Viewport SCREENSHOT = new Viewport(1200, 840, 2);

  private final CLU clu;
  private final Solver solver;
  private final PrintWriter out;
  private long simulationNanos;

  Recording(CLU clu, Solver solver, PrintWriter out) {
    this.clu = clu;
    this.solver = solver;
    this.out = out;
  }

  void run(int frames, @Nullable Path export, @Nullable Path screenshot) throws Failure {
    // A driver may compile at the first launch, which is no part of the speed.
    solver.step(1);
    solver.reset();
    if (export != null) {
      export(frames, export);
    } else {
      for (int frame = 0; frame < frames; frame++) {
        advanceFrame();
      }
    }
    if (frames > 0) {
      reportSpeed(frames);
    }
    if (screenshot != null) {
      screenshot(screenshot);
    }
  }

  private void advanceFrame() {
    long start = System.nanoTime();
    solver.advanceFrame();
    simulationNanos += System.nanoTime() - start;
  }

  private void export(int frames, Path file) throws Failure {
    // Read first: if a sample doesn't fit in memory, an existing file is left as it was.
    float[] start = solver.positions();
    try (Pc2Writer writer = new Pc2Writer(file, solver.scene().sheet().particles())) {
      writer.append(start);
      for (int frame = 0; frame < frames; frame++) {
        advanceFrame();
        writer.append(solver.positions());
      }
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    out.println("Wrote " + file.toAbsolutePath());
  }

  private void screenshot(Path file) throws Failure {
    try (Renderer renderer = new Renderer(clu, solver)) {
      Png.write(renderer.draw(Camera.framing(solver.scene()), SCREENSHOT), file);
    } catch (IOException e) {
      throw Failure.writing(file, e);
    }
    out.println("Wrote " + file.toAbsolutePath());
  }

  private void reportSpeed(int frames) {
    Scene scene = solver.scene();
    double seconds = simulationNanos * 1e-9;
    double particleSteps =
        (double) frames * scene.timing().stepsPerFrame() * scene.sheet().particles();
    out.printf(
        Locale.ROOT,
        "Frame %d after %.2f s: %.2f x real time, %,.1f million particle-steps a second%n",
        frames,
        seconds,
        frames * scene.timing().frameSeconds() / seconds,
        particleSteps / seconds / 1e6);
  }
}
