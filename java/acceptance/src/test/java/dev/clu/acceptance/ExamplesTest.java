package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs each example against the jar alone. */
class ExamplesTest {
  @TempDir Path folder;

  private String run(String name, Object... args) throws Exception {
    return new Shell(folder).runSource(Project.example(name), args);
  }

  @Test
  void vectorsAreAdded() throws Exception {
    assertThat(run("VectorAdd")).isEqualTo(Shell.VECTOR_SUM);
  }

  @Test
  void theReductionGivesGausssSum() throws Exception {
    assertThat(run("Reduction")).isEqualTo(Long.toString(1_000_001L * 1_000_002 / 2));
  }

  @Test
  void everyOverlappedPartIsSquaredOnce() throws Exception {
    long sum = LongStream.range(0, 8 << 20).map(i -> (i % 1000) * (i % 1000)).sum();
    assertThat(run("Overlap")).isEqualTo(Long.toString(sum));
  }

  @Test
  void bodiesFall() throws Exception {
    assertThat(run("Structs").lines())
        .containsExactly("1 is at [1.0, 7.5, 0.0]", "2 is at [0.0, 2.0, 5.0]");
  }

  @Test
  void theFilterFindsAStepInOneChannel() throws Exception {
    BufferedImage step = new BufferedImage(6, 3, BufferedImage.TYPE_INT_RGB);
    IntStream.range(0, 9).forEach(i -> step.setRGB(3 + i % 3, i / 3, 0x200000));
    ImageIO.write(step, "png", folder.resolve("in.png").toFile());
    run("ImageFilter", "in.png", "out.png");
    BufferedImage edges = ImageIO.read(folder.resolve("out.png").toFile());
    int black = 0xFF000000;
    int red = 0xFF800000;
    assertThat(edges.getRGB(0, 1, 6, 1, null, 0, 6))
        .containsExactly(black, black, red, red, black, black);
  }
}
