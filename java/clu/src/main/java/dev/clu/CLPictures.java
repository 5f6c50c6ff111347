package dev.clu;

import dev.clu.internal.BaseType;
import java.awt.image.BufferedImage;
import java.util.Arrays;

/**
 * Converts between images and AWT's. This class alone needs the module {@code java.desktop}.
 *
 * <p>Any thread may call these. The caller closes an image that it is given.
 */
@SuppressWarnings("exports") // The module is optional; see module-info.java.
public final class CLPictures {
  private CLPictures() {}

  /** Returns a new 2D image in {@link CLImageFormat#RGBA8} with the pixels of {@code picture}. */
  public static CLImage toImage(CLU clu, BufferedImage picture) {
    int width = picture.getWidth();
    int[] pixels = picture.getRGB(0, 0, width, picture.getHeight(), null, 0, width);
    CLImage image = clu.createImage2D(CLImageFormat.RGBA8, width, picture.getHeight());
    image.write(swapRedAndBlue(pixels));
    return image;
  }

  /**
   * Returns the pixels of {@code image} as a new ARGB picture.
   *
   * @throws IllegalArgumentException unless it is a 2D image of RGBA or BGRA bytes
   */
  public static BufferedImage toPicture(CLImage image) {
    CLImageFormat format = image.getFormat();
    boolean isRgba = format.channels() == CLImageFormat.Channels.RGBA;
    if (image.getKind() != CLImage.Kind.IMAGE_2D
        || format.encoding().base != BaseType.UCHAR
        || !(isRgba || format.channels() == CLImageFormat.Channels.BGRA)) {
      throw new IllegalArgumentException(
          "a picture needs a 2D image of RGBA or BGRA bytes, not a " + image);
    }
    int width = image.getWidth();
    int[] pixels = image.read(CLType.INT);
    BufferedImage picture =
        new BufferedImage(width, image.getHeight(), BufferedImage.TYPE_INT_ARGB);
    picture
        .getRaster()
        .setDataElements(0, 0, width, image.getHeight(), isRgba ? swapRedAndBlue(pixels) : pixels);
    return picture;
  }

  /** RGBA bytes, read as a little-endian int, are ABGR. */
  private static int[] swapRedAndBlue(int[] pixels) {
    Arrays.setAll(pixels, i -> Integer.rotateRight(Integer.reverseBytes(pixels[i]), Byte.SIZE));
    return pixels;
  }
}
