package dev.clu.cloth.window;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.cloth.Child;
import java.awt.image.BufferedImage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link WindowDriver} on a display of its own, where Xvfb is installed. */
@Tag("desktop")
@Timeout(300)
class WindowTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void theMouseWorksEveryControlAtThisDensity(int scale, @TempDir Path folder) throws Exception {
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/Xvfb")), "Xvfb is not installed");
    Process server =
        new ProcessBuilder(
                "Xvfb",
                "-displayfd",
                "1",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                1200 * scale + "x" + 800 * scale + "x24")
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try {
      List<String> command =
          new ArrayList<>(List.of("env", "DISPLAY=:" + server.inputReader().readLine()));
      command.addAll(
          Child.command(
              WindowDriver.class, "-Dsun.java2d.uiScale=" + scale, scale == 1 ? "all" : "picture"));
      assertThat(Child.output(Child.start(folder, command), 0)).doesNotContain("Exception");
    } finally {
      server.destroy();
    }
    BufferedImage saved = ImageIO.read(folder.resolve("cloth.png").toFile());
    assertThat(saved.getWidth()).isEqualTo(800 * scale);
  }
}
