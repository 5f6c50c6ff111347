package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLImageFormat.Channels;
import dev.clu.CLImageFormat.Encoding;
import java.nio.ByteBuffer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Images of one dimension, their arrays, and those over buffers. */
class RowImagesTest extends OnDevice {
  private static final CLImageFormat INTS = new CLImageFormat(Channels.RGBA, Encoding.SIGNED_INT32);

  private CLProgram program;

  @BeforeAll
  void buildKernels() {
    program =
        build(
            """
            kernel void row(read_only image1d_t i, global int* out) { *out = read_imagei(i, 2).y; }
            kernel void rows(read_only image1d_array_t i, global int* out) {
              *out = read_imagei(i, (int2)(2, 1)).y;
            }
            kernel void view(read_only image1d_buffer_t i, global int* out) { *out = read_imagei(i, 2).y; }
            kernel void paint(write_only image1d_buffer_t i) { write_imagei(i, 1, (int4)(-1)); }
            """);
  }

  private int readBy(String name, CLImage image) {
    try (CLKernel kernel = program.createKernel(name);
        CLBuffer<int[]> out = clu.createMem(CLType.INT, 1)) {
      queue.launch(kernel, ONE, image, out);
      return out.read()[0];
    }
  }

  @Test
  void aRowStartsAsZerosAndIsReadByAKernel() {
    try (CLImage image = clu.createImage1D(INTS, 3)) {
      assertThat(image.read(CLType.INT)).hasSize(12).containsOnly(0);
      image.write(IntStream.range(0, 12).toArray());
      assertThat(readBy("row", image)).isEqualTo(9);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> readBy("rows", image))
          .withMessageContaining("image1d_array_t");
    }
    assertThatIllegalArgumentException().isThrownBy(() -> clu.createImage1D(INTS, 0));
  }

  @Test
  void theLayersOfAnArrayAreItsRows() {
    try (CLImage image = clu.createImage1DArray(INTS, 3, 2)) {
      image.write(IntStream.range(0, 24).toArray());
      assertThat(readBy("rows", image)).isEqualTo(21);
      int[] pixel = new int[4];
      image.read(CLRect.of(1, 1).at(1, 1), pixel);
      assertThat(pixel).containsExactly(16, 17, 18, 19);
    }
  }

  @Test
  void anImageOverABufferSharesItsMemoryBothWaysAndOutlivesIt() {
    assumeFalse(isOn(MESA), "this driver has no images over buffers");
    CLBuffer<int[]> buffer = clu.createMem(CLType.INT, 12);
    try (CLImage image = buffer.asImage(INTS);
        CLKernel paint = program.createKernel("paint")) {
      buffer.write(IntStream.range(0, 12).toArray());
      assertThat(readBy("view", image)).isEqualTo(9);
      queue.launch(paint, ONE, image);
      assertThat(buffer.read()).containsExactly(0, 1, 2, 3, -1, -1, -1, -1, 8, 9, 10, 11);
      CLMapping mapping = buffer.map(0, 1, CLAccess.READ_ONLY);
      assertThatIllegalStateException().isThrownBy(() -> image.read(CLType.INT));
      mapping.close();
      buffer.close();
      assertThat(image.read(CLType.INT)).endsWith(-1, 8, 9, 10, 11);
    }
  }

  @Test
  void anImageOverASliceStartsWhereThatDoes() {
    assumeFalse(isOn(MESA), "this driver has no images over buffers");
    int start = clu.getDevice().getSliceAlignment() / Integer.BYTES;
    try (CLBuffer<int[]> whole = clu.createMem(IntStream.range(0, start + 12).toArray());
        CLBuffer<int[]> slice = whole.slice(start, 12);
        CLImage image = slice.asImage(INTS)) {
      assertThat(readBy("view", image)).isEqualTo(start + 9);
    }
  }

  @Test
  void anImageIsNotCopiedToAnotherBufferOverItsOwnBytes() {
    assumeFalse(isOn(MESA), "this driver has no images over buffers");
    ByteBuffer bytes = ByteBuffer.allocateDirect(512).alignedSlice(128).limit(48);
    try (CLBuffer<int[]> first = clu.wrapMem(bytes, CLType.INT);
        CLBuffer<int[]> second = clu.wrapMem(bytes, CLType.INT);
        CLImage image = first.asImage(INTS)) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> queue.copyAsync(image, CLRect.of(2, 1), second, 4))
          .withMessageStartingWith("the image lies in the buffer's memory");
    }
  }

  @Test
  void aDriverWithNoImagesOverBuffersSaysSo() {
    assumeTrue(isOn(MESA), "this driver has them");
    assertThatThrownBy(() -> clu.createMem(CLType.INT, 4).asImage(INTS))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageEndingWith("has no images over buffers");
  }

  @Test
  void aBufferMustHoldWholePixels() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> clu.createMem(CLType.INT, 5).asImage(INTS))
        .withMessage("20 bytes are not a whole number of pixels of 16 bytes");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> clu.createMem(CLType.INT, 0).asImage(INTS));
  }
}
