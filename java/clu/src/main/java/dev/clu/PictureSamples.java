package dev.clu;

import dev.clu.CLImageFormat.Encoding;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.util.Arrays;

/**
 * Reads a picture's own samples as RGBA, where {@link BufferedImage#getRGB} would change them. That
 * method cuts every sample to 8 bits, and brightens grey, which it takes to be linear.
 */
final class PictureSamples {
  private static final int CHANNELS = 4;
  private static final int ALPHA = 3;

  /** Takes one sample, in which 1 stands for full intensity, and its index in the RGBA array. */
  private interface Sink {
    void put(int index, float sample);
  }

  private final BufferedImage picture;
  private final ColorModel model;

  PictureSamples(BufferedImage picture) {
    this.picture = picture;
    model = picture.getColorModel();
  }

  static boolean areLostByGetRgb(ColorModel model) {
    return model instanceof ComponentColorModel
        && (isGrey(model) || model.getTransferType() != DataBuffer.TYPE_BYTE);
  }

  /** Returns the smallest encoding that holds the samples. */
  Encoding encoding() {
    return switch (model.getTransferType()) {
      case DataBuffer.TYPE_BYTE -> Encoding.UNORM_INT8;
      case DataBuffer.TYPE_USHORT -> Encoding.UNORM_INT16;
      default -> Encoding.FLOAT;
    };
  }

  /** Returns all pixels, in an array of the {@link #encoding}'s type. */
  Object toRgba() {
    long length = (long) CHANNELS * picture.getWidth() * picture.getHeight();
    if (length > CLBuffer.MAX_ARRAY_LENGTH) {
      throw new IllegalArgumentException(
          "the picture has " + length + " RGBA samples, which is more than an array can hold");
    }
    if (encoding() == Encoding.UNORM_INT8) {
      byte[] bytes = new byte[(int) length];
      read((index, sample) -> bytes[index] = (byte) quantise(sample, 0xff));
      return bytes;
    } else if (encoding() == Encoding.UNORM_INT16) {
      short[] shorts = new short[(int) length];
      read((index, sample) -> shorts[index] = (short) quantise(sample, 0xffff));
      return shorts;
    }
    float[] floats = new float[(int) length];
    read((index, sample) -> floats[index] = sample);
    return floats;
  }

  private void read(Sink sink) {
    int bands = model.getNumComponents();
    double[] fullScales = new double[bands];
    Arrays.setAll(fullScales, this::fullScale);
    double[] row = new double[picture.getWidth() * bands];
    float[] colour = new float[model.getNumColorComponents()];
    int index = 0;
    for (int y = 0; y < picture.getHeight(); y++) {
      picture.getRaster().getPixels(0, y, picture.getWidth(), 1, row);
      for (int at = 0; at < row.length; at += bands, index += CHANNELS) {
        double alpha = model.hasAlpha() ? valueOf(row[at + bands - 1]) / fullScales[bands - 1] : 1;
        double weight = model.isAlphaPremultiplied() && alpha != 0 ? alpha : 1;
        for (int band = 0; band < colour.length; band++) {
          colour[band] = (float) (valueOf(row[at + band]) / (fullScales[band] * weight));
        }
        putColour(colour, index, sink);
        sink.put(index + ALPHA, (float) alpha);
      }
    }
  }

  private void putColour(float[] colour, int index, Sink sink) {
    boolean isGrey = isGrey(model);
    float[] rgb = isGrey || model.getColorSpace().isCS_sRGB() ? colour : toSrgb(colour);
    for (int channel = 0; channel < ALPHA; channel++) {
      sink.put(index + channel, rgb[isGrey ? 0 : channel]);
    }
  }

  /** Converts from the picture's colour space, whose components needn't range from 0 to 1. */
  private float[] toSrgb(float[] colour) {
    ColorSpace space = model.getColorSpace();
    for (int band = 0; band < colour.length && !hasFloats(); band++) {
      float least = space.getMinValue(band);
      colour[band] = least + colour[band] * (space.getMaxValue(band) - least);
    }
    return space.toRGB(colour);
  }

  /** Returns the sample that stands for full intensity. */
  private double fullScale(int band) {
    if (hasFloats()) {
      return 1;
    }
    boolean isSigned = model.getTransferType() == DataBuffer.TYPE_SHORT;
    return isSigned ? Short.MAX_VALUE : (double) ((1L << model.getComponentSize(band)) - 1);
  }

  /** Samples of 32 bits are unsigned, but a raster returns them as signed. */
  private double valueOf(double sample) {
    boolean isInt = model.getTransferType() == DataBuffer.TYPE_INT;
    return isInt ? (double) Integer.toUnsignedLong((int) sample) : sample;
  }

  private boolean hasFloats() {
    return model.getTransferType() == DataBuffer.TYPE_FLOAT
        || model.getTransferType() == DataBuffer.TYPE_DOUBLE;
  }

  private static boolean isGrey(ColorModel model) {
    return model.getColorSpace().getType() == ColorSpace.TYPE_GRAY;
  }

  private static int quantise(float sample, int fullScale) {
    return Math.max(0, Math.min(Math.round(sample * fullScale), fullScale));
  }
}
