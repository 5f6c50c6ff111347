package dev.clu.cloth.draw;

/**
 * The size and quality of a picture.
 *
 * @param width in pixels
 * @param height in pixels
 * @param samples along each side of a pixel; more make edges smoother
 */
public record Viewport(int width, int height, int samples) {
  /** The size of a screenshot. */
  public static final Viewport SCREENSHOT = new Viewport(1200, 840, 2);

  /** Checks that there is something to draw. */
  public Viewport {
    if (width < 1 || height < 1 || samples < 1) {
      throw new IllegalArgumentException(
          "can't draw " + width + " x " + height + " pixels of " + samples + " samples");
    }
  }

  int sampleColumns() {
    return width * samples;
  }

  int sampleRows() {
    return height * samples;
  }
}
