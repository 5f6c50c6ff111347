package examples;

import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.stream.CLMath;
import dev.clu.stream.CLStream;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Draws the Mandelbrot set to {@code mandelbrot.png}, and checks each pixel against plain Java. */
public final class Mandelbrot {
  private static final int WIDTH = 1200;
  private static final int HEIGHT = 900;
  private static final int MAX_STEPS = 256;

  private Mandelbrot() {}

  /** Returns how many steps a pixel's orbit takes to leave the circle of radius 2. */
  private static int steps(int pixel) {
    int column = pixel % WIDTH - WIDTH / 2;
    int row = pixel / WIDTH - HEIGHT / 2;
    float real = column * (3.2f / WIDTH) - 0.7f;
    float imaginary = row * (3.2f / WIDTH);
    float x = 0;
    float y = 0;
    int steps = 0;
    for (; steps < MAX_STEPS && x * x + y * y <= 4; steps++) {
      float next = x * x - y * y + real;
      y = 2 * x * y + imaginary;
      x = next;
    }
    return steps;
  }

  private static int colour(int steps) {
    float light = steps == MAX_STEPS ? 0 : CLMath.sqrt(Math.min(steps / 64f, 1));
    return (int) (255 * light * light * light) << 16
        | (int) (230 * light * light) << 8
        | (int) (200 * light);
  }

  public static void main(String[] args) throws IOException {
    try (CLU clu = CLU.open()) {
      CLStream<Integer> steps = CLStream.range(clu, WIDTH * HEIGHT).map(Mandelbrot::steps);
      BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
      image.setRGB(
          0, 0, WIDTH, HEIGHT, steps.map(Mandelbrot::colour).toArray(CLType.INT), 0, WIDTH);
      ImageIO.write(image, "png", new File("mandelbrot.png"));

      int[] inJava = IntStream.range(0, WIDTH * HEIGHT).map(Mandelbrot::steps).toArray();
      System.out.println("equal to Java: " + Arrays.equals(steps.toArray(CLType.INT), inJava));
    }
  }
}
