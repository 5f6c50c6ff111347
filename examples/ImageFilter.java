package examples;

import dev.clu.CLImage;
import dev.clu.CLKernel;
import dev.clu.CLPictures;
import dev.clu.CLRange;
import dev.clu.CLU;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import javax.imageio.ImageIO;

/**
 * Draws the edges of a picture, with Sobel's filter. Takes a picture to read and a PNG to write.
 */
public final class ImageFilter {
  private static final String SOURCE =
      """
      constant sampler_t CLAMPED = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

      kernel void edges(read_only image2d_t in, write_only image2d_t out) {
        int2 here = (int2)(get_global_id(0), get_global_id(1));
        float3 across = 0, down = 0;
        for (int y = -1; y <= 1; y++) {
          for (int x = -1; x <= 1; x++) {
            float3 colour = read_imagef(in, CLAMPED, here + (int2)(x, y)).xyz;
            across += colour * (float)(x * (2 - y * y));
            down += colour * (float)(y * (2 - x * x));
          }
        }
        write_imagef(out, here, (float4)(hypot(across, down), 1));
      }
      """;

  private ImageFilter() {}

  public static void main(String[] args) throws IOException {
    BufferedImage picture = args.length == 2 ? ImageIO.read(new File(args[0])) : null;
    if (picture == null) {
      System.err.println("Give a picture to read, and a PNG file to write.");
      System.exit(2);
      return;
    }
    try (CLU clu = CLU.open();
        CLKernel edges = clu.createKernelFromString(SOURCE, "edges.cl", "edges");
        CLImage in = CLPictures.toImage(clu, picture);
        CLImage out = clu.createImage2D(in.getFormat(), in.getWidth(), in.getHeight())) {
      clu.getCommandQueue().launch(edges, CLRange.of(in.getWidth(), in.getHeight()), in, out);
      ImageIO.write(CLPictures.toPicture(out), "png", new File(args[1]));
    }
  }
}
