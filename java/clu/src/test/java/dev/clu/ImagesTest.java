package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.clu.CLImageFormat.Channels;
import dev.clu.CLImageFormat.Encoding;
import dev.clu.CLSampler.Addressing;
import dev.clu.CLSampler.Filter;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Images and samplers. */
class ImagesTest extends OnDevice {
  private static final CLImageFormat FLOATS = new CLImageFormat(Channels.RGBA, Encoding.FLOAT);

  private CLProgram program;
  private CLBuffer<float[]> out;

  @BeforeAll
  void buildKernels() {
    out = clu.createMem(new float[1]);
    program =
        build(
            """
            kernel void flat(read_only image2d_t i, sampler_t s, float2 at, global float* out) { *out = read_imagef(i, s, at).x; }
            kernel void deep(read_only image3d_t i, sampler_t s, global float* out) { *out = read_imagef(i, s, (int4)(1, 0, 1, 0)).x; }
            kernel void layered(read_only image2d_array_t i, sampler_t s, global float* out) { *out = read_imagef(i, s, (int4)(0, 1, 1, 0)).x; }
            """);
  }

  private static CLImage counting(CLImage image) {
    float[] channels = new float[4 * image.getWidth() * image.getHeight() * image.getDepth()];
    for (int i = 0; i < channels.length; i += 4) {
      channels[i] = i / 4;
    }
    image.write(channels);
    return image;
  }

  @Test
  void everyListedFormatStartsAsZerosAndKeepsItsBytes() {
    assertThat(clu.getImageFormats(CLImage.Kind.IMAGE_2D)).contains(CLImageFormat.RGBA8, FLOATS);
    for (CLImageFormat format : clu.getImageFormats(CLImage.Kind.IMAGE_2D)) {
      try (CLImage image = clu.createImage2D(format, 5, 3)) {
        byte[] bytes = image.read(CLType.BYTE);
        assertThat(bytes).as(image.toString()).containsOnly(0);
        new Random(6).nextBytes(bytes);
        image.write(bytes);
        assertThat(image.read(CLType.BYTE)).as(image.toString()).isEqualTo(bytes);
      }
    }
  }

  @Test
  void aRegionMovesOnlyItsOwnPixels() {
    CLImage image = counting(clu.createImage3D(FLOATS, 4, 3, 2));
    CLRect region = CLRect.of(2, 1, 1).at(1, 2, 1);
    float[] pixels = new float[8];
    image.read(region, pixels);
    assertThat(pixels).containsExactly(21, 0, 0, 0, 22, 0, 0, 0);

    float[] expected = image.read(CLType.FLOAT);
    Arrays.fill(pixels, 7);
    Arrays.fill(expected, 4 * 21, 4 * 23, 7);
    image.write(region, pixels);
    image.write(CLRect.of(0, 0), new float[0]);
    assertThat(image.read(CLType.FLOAT)).isEqualTo(expected);

    assertThatThrownBy(() -> image.read(region.at(3, 0), pixels))
        .isInstanceOf(IndexOutOfBoundsException.class)
        .hasMessage("[2, 1, 1] pixels at [3, 0, 0] don't fit in an image of [4, 3, 2]");
    assertThatThrownBy(() -> queue.writeAsync(image, region, new float[4]))
        .hasMessage("the region has 32 bytes, but the array has 16");
  }

  @Test
  void asynchronousTransfersWaitForTheirEvents() {
    CLImage image = clu.createImage2D(CLImageFormat.RGBA8, 2, 2);
    int[] row = new int[2];
    try (CLUserEvent go = clu.createUserEvent();
        CLCommandQueue other = clu.createCommandQueue()) {
      CLEvent written = other.writeAsync(image, CLRect.of(2, 2), new int[] {1, 2, 3, 4}, go);
      CLEvent read = queue.readAsync(image, CLRect.of(2, 1).at(0, 1), row, written);
      assertThat(read.isDone()).isFalse();
      go.complete();
      read.await();
    }
    assertThat(row).containsExactly(3, 4);
  }

  @Test
  void samplersFilterAndWrap() {
    CLImage image = counting(clu.createImage2D(FLOATS, 2, 2));
    CLKernel flat = program.createKernel("flat");
    queue.launch(
        flat,
        ONE,
        image,
        clu.createSampler(false, Addressing.CLAMP_TO_EDGE, Filter.LINEAR),
        new float[] {1, 1},
        out);
    assertThat(out.read()[0]).isCloseTo(1.5f, within(0.01f));
    queue.launch(
        flat,
        ONE,
        image,
        clu.createSampler(true, Addressing.REPEAT, Filter.NEAREST),
        new float[] {1.25f, 0.75f},
        out);
    assertThat(out.read()).containsExactly(2);
  }

  @Test
  void volumesAndArraysAreAddressedBySliceAndLayer() {
    CLSampler nearest = clu.createSampler(false, Addressing.CLAMP, Filter.NEAREST);
    queue.launch(
        program.createKernel("deep"),
        ONE,
        counting(clu.createImage3D(FLOATS, 2, 3, 2)),
        nearest,
        out);
    assertThat(out.read()).containsExactly(7);
    queue.launch(
        program.createKernel("layered"),
        ONE,
        counting(clu.createImage2DArray(FLOATS, 2, 3, 2)),
        nearest,
        out);
    assertThat(out.read()).containsExactly(8);
  }

  @Test
  @Tag("pocl")
  void theTypedefsThatPoclMisreadsAreRefusedThere() {
    try (CLU pocl = CLU.open(CLDevice.find("Portable Computing Language"))) {
      for (String type : new String[] {"sampler_t", "read_only image2d_t"}) {
        assertThatThrownBy(
                () ->
                    pocl.createKernelFromString(
                        "typedef " + type + " T; kernel void k(T t) {}", "t", "k"))
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageEndingWith("write the type out");
      }
    }
  }

  @Test
  void mistakesAreExplained() {
    CLImage image = clu.createImage2D(FLOATS, 2, 2);
    CLKernel deep = program.createKernel("deep");
    assertThatThrownBy(() -> deep.setArg("i", image))
        .hasMessageContaining(
            "got CLImage IMAGE_2D of 2 x 2 x 1 RGBA FLOAT; pass a CLImage of that kind");
    assertThatThrownBy(() -> deep.setArg("i", out)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> deep.setArg("s", 5L)).hasMessageEndingWith("pass a CLSampler");
    assertThatThrownBy(() -> deep.setArg("out", image))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> image.write(new float[15]))
        .hasMessage("the image has 64 bytes, but the array has 60");
    assertThatThrownBy(() -> image.write(new int[16]))
        .hasMessageEndingWith("takes a float[], not a int[]");
    assertThatThrownBy(() -> clu.createImage2D(FLOATS, Integer.MAX_VALUE, 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("must be from 1 to");
    assertThatThrownBy(() -> clu.createSampler(false, Addressing.REPEAT, Filter.LINEAR))
        .isInstanceOf(IllegalArgumentException.class);

    CLSampler sampler = clu.createSampler(false, Addressing.CLAMP, Filter.NEAREST);
    CLKernel flat = program.createKernel("flat");
    CLU.setKernelArgs(flat, image, sampler, new float[2], out);
    sampler.close();
    assertThatThrownBy(() -> queue.launch(flat, ONE))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageEndingWith("'s' has been closed");
  }
}
