package dev.clu.cloth.draw;

import java.util.function.Consumer;

/** A picture on the host. Nothing changes it until it is released. */
public final class Picture {
  private final int width;
  private final int height;
  private final int[] pixels;
  private final Consumer<int[]> recycler;

  /** Takes over {@code pixels}, which are 0xAARRGGBB, row by row from the top. */
  public Picture(int width, int height, int[] pixels) {
    this(width, height, pixels, unused -> {});
  }

  Picture(int width, int height, int[] pixels, Consumer<int[]> recycler) {
    this.recycler = recycler;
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

  /**
   * Returns the pixel array to the renderer for reuse. This is optional, and may be done on any
   * thread. Allocating an array for each picture takes longer than a GPU takes to draw it.
   */
  public void release() {
    recycler.accept(pixels);
  }

  /** Returns the pixel array without copying it. The caller must not change it. */
  public int[] pixels() {
    return pixels;
  }
}
