package dev.clu;

import dev.clu.CLImageFormat.Channels;
import dev.clu.CLImageFormat.Encoding;
import dev.clu.internal.BaseType;
import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.util.Arrays;

/**
 * Converts between images and AWT's. This class alone needs the module {@code java.desktop}.
 *
 * <p>Any thread may call these. The caller closes an image that it is given.
 */
@SuppressWarnings("exports") // The module is optional; see module-info.java.
public final class CLPictures {
  private CLPictures() {}

  /**
   * Returns a new 2D RGBA image with the pixels of {@code picture}. Grey samples go unchanged into
   * all three colour channels. Colours are in sRGB, and alpha is not premultiplied.
   *
   * <p>The format is {@link CLImageFormat#RGBA8}, unless the samples are deeper: the encoding is
   * {@code UNORM_INT16} for unsigned shorts, and {@code FLOAT} for anything that those can't hold.
   */
  public static CLImage toImage(CLU clu, BufferedImage picture) {
    int width = picture.getWidth();
    int height = picture.getHeight();
    Encoding encoding = Encoding.UNORM_INT8;
    Object pixels;
    if (PictureSamples.areLostByGetRgb(picture.getColorModel())) {
      PictureSamples samples = new PictureSamples(picture);
      encoding = samples.encoding();
      pixels = samples.toRgba();
    } else {
      pixels = swapRedAndBlue(picture.getRGB(0, 0, width, height, null, 0, width));
    }
    CLImage image = clu.createImage2D(new CLImageFormat(Channels.RGBA, encoding), width, height);
    image.write(pixels);
    return image;
  }

  /**
   * Returns the pixels of {@code image} as a new picture: an ARGB one for bytes, and otherwise one
   * with RGBA samples of the same depth.
   *
   * @throws IllegalArgumentException unless it is a 2D image of RGBA or BGRA bytes, or of RGBA
   *     unsigned shorts or floats
   */
  public static BufferedImage toPicture(CLImage image) {
    Channels channels = image.getFormat().channels();
    BaseType base = image.getFormat().encoding().base;
    boolean isRgba = channels == Channels.RGBA;
    if (image.getKind() == CLImage.Kind.IMAGE_2D) {
      if (base == BaseType.UCHAR && (isRgba || channels == Channels.BGRA)) {
        int[] pixels = image.read(CLType.INT);
        return newPicture(
            image, ColorModel.getRGBdefault(), isRgba ? swapRedAndBlue(pixels) : pixels);
      } else if (base == BaseType.USHORT && isRgba) {
        return newPicture(image, rgbaModel(DataBuffer.TYPE_USHORT), image.read(CLType.SHORT));
      } else if (base == BaseType.FLOAT && isRgba) {
        return newPicture(image, rgbaModel(DataBuffer.TYPE_FLOAT), image.read(CLType.FLOAT));
      }
    }
    throw new IllegalArgumentException(
        "a picture needs a 2D image of RGBA or BGRA bytes, or of RGBA unsigned shorts or floats,"
            + " not a "
            + image);
  }

  private static ColorModel rgbaModel(int sampleType) {
    ColorSpace srgb = ColorSpace.getInstance(ColorSpace.CS_sRGB);
    return new ComponentColorModel(srgb, true, false, Transparency.TRANSLUCENT, sampleType);
  }

  private static BufferedImage newPicture(CLImage image, ColorModel model, Object pixels) {
    int width = image.getWidth();
    int height = image.getHeight();
    BufferedImage picture =
        new BufferedImage(model, model.createCompatibleWritableRaster(width, height), false, null);
    picture.getRaster().setDataElements(0, 0, width, height, pixels);
    return picture;
  }

  /** RGBA bytes, read as a little-endian int, are ABGR. */
  private static int[] swapRedAndBlue(int[] pixels) {
    Arrays.setAll(pixels, i -> Integer.rotateRight(Integer.reverseBytes(pixels[i]), Byte.SIZE));
    return pixels;
  }
}
