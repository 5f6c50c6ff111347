package dev.clu.cloth.export;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.draw.Picture;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads PNG files back with the JDK's decoder. */
@Tag("desktop")
class PngTest {
  @Test
  void imageIoReadsBackEveryPixel(@TempDir Path folder) throws IOException {
    int[] pixels = new Random(1).ints(37 * 5).map(pixel -> pixel | 0xff000000).toArray();
    Path file = folder.resolve("noise.png");
    Png.write(new Picture(37, 5, pixels), file);

    BufferedImage image = ImageIO.read(file.toFile());
    assertThat(List.of(image.getWidth(), image.getHeight())).containsExactly(37, 5);
    assertThat(image.getRGB(0, 0, 37, 5, null, 0, 37)).isEqualTo(pixels);
  }
}
