package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** AWT's pictures, in and out. */
@Tag("desktop")
class PicturesTest extends OnDevice {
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
}
