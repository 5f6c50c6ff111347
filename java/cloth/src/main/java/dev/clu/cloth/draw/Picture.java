package dev.clu.cloth.draw;

/** A picture on the host. Nothing changes it once it is made. */
public final class Picture {
  private final int width;
  private final int height;
  private final int[] pixels;

  /** Takes over {@code pixels}, which are 0xAARRGGBB, row by row from the top. */
  public Picture(int width, int height, int[] pixels) {
    if (pixels.length != (long) width * height) {
      throw new IllegalArgumentException(
          pixels.length + " pixels don't fill " + width + " x " + height);
    }
    this.width = width;
    this.height = height;
    this.pixels = pixels;
  }

  public int width() {
    return width;
  }

  public int height() {
    return height;
  }

  public int pixel(int x, int y) {
    return pixels[y * width + x];
  }

  /** Lends the pixels themselves, to be read only. */
  public int[] pixels() {
    return pixels;
  }
}
