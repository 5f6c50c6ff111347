package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.awt.Transparency;
import java.awt.color.ColorSpace;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** AWT's pictures, in and out. */
@Tag("desktop")
class PicturesTest extends OnDevice {
  private static final String READER =
      """
      kernel void scaled(read_only image2d_t in, float scale, global int4* out) {
        int x = get_global_id(0);
        out[x] = convert_int4_rte(scale * read_imagef(in, (int2)(x, 0)));
      }
      """;

  @Test
  void aKernelSeesEachChannelWhereItBelongs() {
    BufferedImage picture = new BufferedImage(2, 1, BufferedImage.TYPE_4BYTE_ABGR);
    picture.setRGB(1, 0, 0x80112233);
    String source =
        """
        kernel void tint(read_only image2d_t in, write_only image2d_t out) {
          int2 at = (int2)(get_global_id(0), 0);
          write_imagef(out, at, read_imagef(in, at) * (float4)(2, 0, 1, 1));
        }
        """;
    CLImage out = clu.createImage2D(CLImageFormat.RGBA8, 2, 1);
    queue.launch(
        build(source).createKernel("tint"), CLRange.of(2), CLPictures.toImage(clu, picture), out);
    assertThat(CLPictures.toPicture(out).getRGB(0, 0, 2, 1, null, 0, 2))
        .containsExactly(0, 0x80220033);
  }

  @ParameterizedTest
  @CsvSource({
    "8,  1, 10 200,                  10 10 10 255 200 200 200 255",
    "8,  2, 64 1 128 0,              64 64 64 1 128 128 128 0",
    "8,  3, 1 2 3 251 252 253,       1 2 3 255 251 252 253 255",
    "8,  4, 1 2 3 4 251 252 253 0,   1 2 3 4 251 252 253 0",
    "16, 1, 1000 1001,               1000 1000 1000 65535 1001 1001 1001 65535",
    "16, 2, 1000 7 65534 40000,      1000 1000 1000 7 65534 65534 65534 40000",
    "16, 3, 1 2 3 40000 40001 40002, 1 2 3 65535 40000 40001 40002 65535",
    "16, 4, 1 2 3 4 65533 5 6 0,     1 2 3 4 65533 5 6 0"
  })
  void aPngsSamplesReachAKernelAndComeBackAtTheirDepth(
      int bits, int bands, String samples, String rgba) throws IOException {
    int space = bands < 3 ? ColorSpace.CS_GRAY : ColorSpace.CS_sRGB;
    int type = bits == 8 ? DataBuffer.TYPE_BYTE : DataBuffer.TYPE_USHORT;
    BufferedImage picture = twoPixels(space, type, bands % 2 == 0, false, samples);
    try (CLImage image = CLPictures.toImage(clu, throughPng(picture))) {
      assertThat(seenByKernel(image, (1 << bits) - 1)).containsExactly(numbers(rgba));
      BufferedImage back = throughPng(CLPictures.toPicture(image));
      assertThat(back.getRaster().getPixels(0, 0, 2, 1, (int[]) null))
          .containsExactly(numbers(rgba));
    }
  }

  @Test
  void aGreyOfFewBitsIsSpreadOverTheWholeRange() throws IOException {
    BufferedImage picture = new BufferedImage(2, 1, BufferedImage.TYPE_BYTE_BINARY);
    picture.getRaster().setSample(1, 0, 0, 1);
    assertThat(seenByKernel(CLPictures.toImage(clu, throughPng(picture)), 255))
        .containsExactly(0, 0, 0, 255, 255, 255, 255, 255);
  }

  @Test
  void premultipliedAlphaIsDividedOut() {
    BufferedImage picture =
        twoPixels(ColorSpace.CS_GRAY, DataBuffer.TYPE_BYTE, true, true, "10 51 0 0");
    assertThat(seenByKernel(CLPictures.toImage(clu, picture), 255))
        .containsExactly(50, 50, 50, 51, 0, 0, 0, 0);
  }

  @Test
  void aPartOfAPictureKeepsItsRowsInOrder() {
    BufferedImage whole = new BufferedImage(3, 3, BufferedImage.TYPE_USHORT_GRAY);
    whole.getRaster().setPixels(0, 0, 3, 3, IntStream.range(0, 9).toArray());
    BufferedImage back =
        CLPictures.toPicture(CLPictures.toImage(clu, whole.getSubimage(1, 1, 2, 2)));
    assertThat(back.getRaster().getSamples(0, 0, 2, 2, 1, (int[]) null))
        .containsExactly(4, 5, 7, 8);
  }

  @Test
  void floatSamplesKeepTheirRange() {
    BufferedImage picture =
        twoPixels(ColorSpace.CS_GRAY, DataBuffer.TYPE_FLOAT, false, false, "-3 1000");
    BufferedImage back = CLPictures.toPicture(CLPictures.toImage(clu, picture));
    assertThat(back.getRaster().getPixels(0, 0, 2, 1, (float[]) null))
        .containsExactly(-3, -3, -3, 1, 1000, 1000, 1000, 1);
  }

  @Test
  void deepColourInAnotherSpaceBecomesSrgb() {
    BufferedImage picture =
        twoPixels(
            ColorSpace.CS_LINEAR_RGB, DataBuffer.TYPE_USHORT, false, false, "32768 0 0 32868 0 0");
    int[] seen = seenByKernel(CLPictures.toImage(clu, picture), 65535);
    assertThat(seen[0]).isCloseTo(48192, within(100)).isLessThan(seen[4]);
  }

  @Test
  void anImageThatIsNoPictureIsRefused() {
    CLImage integers =
        clu.createImage2D(
            new CLImageFormat(CLImageFormat.Channels.RGBA, CLImageFormat.Encoding.SIGNED_INT32),
            1,
            1);
    assertThatThrownBy(() -> CLPictures.toPicture(integers))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("a picture needs");
  }

  private int[] seenByKernel(CLImage image, float scale) {
    CLBuffer<int[]> out = clu.createMem(CLType.INT, 8);
    CLKernel reader = clu.createKernelFromString(READER, "reader.cl", "scaled");
    queue.launch(reader, CLRange.of(2), image, scale, out);
    return out.read();
  }

  private static BufferedImage twoPixels(
      int space, int type, boolean hasAlpha, boolean isPremultiplied, String samples) {
    ColorModel model =
        new ComponentColorModel(
            ColorSpace.getInstance(space),
            hasAlpha,
            isPremultiplied,
            Transparency.TRANSLUCENT,
            type);
    BufferedImage picture =
        new BufferedImage(model, model.createCompatibleWritableRaster(2, 1), isPremultiplied, null);
    picture.getRaster().setPixels(0, 0, 2, 1, numbers(samples));
    return picture;
  }

  private static BufferedImage throughPng(BufferedImage picture) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    assertThat(ImageIO.write(picture, "png", file)).isTrue();
    return ImageIO.read(new ByteArrayInputStream(file.toByteArray()));
  }

  private static int[] numbers(String text) {
    return Arrays.stream(text.split(" ")).mapToInt(Integer::parseInt).toArray();
  }
}
