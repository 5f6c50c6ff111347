package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Creating buffers, and their blocking reads and writes. */
class BuffersTest extends OnDevice {
  @Test
  void everyArrayTypeComesBackUnchanged() {
    assertThat(clu.createMem(new byte[] {-128, 127}).read()).containsExactly(-128, 127);
    assertThat(clu.createMem(new short[] {-3, 300}).read()).containsExactly(new short[] {-3, 300});
    assertThat(clu.createMem(new int[] {Integer.MIN_VALUE, 1}).read())
        .containsExactly(Integer.MIN_VALUE, 1);
    assertThat(clu.createMem(new long[] {Long.MAX_VALUE, -1}).read())
        .containsExactly(Long.MAX_VALUE, -1);
    assertThat(clu.createMem(new float[] {-0f, Float.NaN}).read()).containsExactly(-0f, Float.NaN);
    assertThat(clu.createMem(new double[] {Math.PI}).read()).containsExactly(Math.PI);
  }

  @Test
  void aNewBufferIsZeroedEvenOnReusedMemory() {
    for (int length : new int[] {1, 6, 1001, 4096, 32_769, 100_003}) {
      byte[] dirt = new byte[length];
      Arrays.fill(dirt, (byte) -1);
      clu.createMem(dirt).close();
      assertThat(clu.createMem(CLType.BYTE, length).read()).isEqualTo(new byte[length]);
    }
  }

  @Test
  void transfersOfAnySizeAndOffsetMatchAModel() {
    Random random = new Random(1);
    int[] model = random.ints(7_000_000).toArray();
    int[] host = random.ints(model.length).toArray();
    try (CLBuffer<int[]> buffer = clu.createMem(model)) {
      for (int round = 0; round < 60; round++) {
        int count = (int) Math.pow(model.length, random.nextDouble());
        int offset = random.nextInt(model.length - count + 1);
        int from = random.nextInt(model.length - count + 1);
        if (random.nextBoolean()) {
          buffer.write(offset, host, from, count);
          System.arraycopy(host, from, model, offset, count);
        } else {
          int[] expected = host.clone();
          System.arraycopy(model, offset, expected, from, count);
          buffer.read(offset, host, from, count);
          assertThat(Arrays.mismatch(host, expected)).isEqualTo(-1);
        }
      }
      assertThat(Arrays.mismatch(buffer.read(), model)).isEqualTo(-1);
    }
  }

  static Stream<FloatBuffer> nioBuffers() {
    return Stream.of(
        FloatBuffer.allocate(8),
        FloatBuffer.allocate(11).position(3).slice(),
        ByteBuffer.allocate(32).asFloatBuffer(),
        ByteBuffer.allocateDirect(32).order(ByteOrder.BIG_ENDIAN).asFloatBuffer(),
        ByteBuffer.allocateDirect(32).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer(),
        ByteBuffer.allocateDirect(33)
            .position(1)
            .slice()
            .order(ByteOrder.LITTLE_ENDIAN)
            .asFloatBuffer());
  }

  @ParameterizedTest
  @MethodSource("nioBuffers")
  void exactlyTheRemainingElementsOfAnNioBufferMove(FloatBuffer nio) {
    CLBuffer<float[]> buffer = clu.createMem(new float[] {1, 2, 3, 4, 5});
    buffer.read(1, nio.limit(5).position(2));
    assertThat(List.of(nio.position(), nio.limit())).containsExactly(2, 5);
    float[] all = new float[8];
    nio.duplicate().clear().get(all);
    assertThat(all).containsExactly(0, 0, 2, 3, 4, 0, 0, 0);

    buffer.write(nio);
    buffer.write(3, nio.asReadOnlyBuffer().limit(4));
    assertThat(buffer.read()).containsExactly(2, 3, 4, 2, 3);
  }

  @Test
  void aLongBigEndianBufferMovesInParts() {
    int[] values = new Random(2).ints(2_500_000).toArray();
    IntBuffer source = ByteBuffer.allocate(4 * values.length).asIntBuffer().put(values).flip();
    IntBuffer target = ByteBuffer.allocateDirect(4 * values.length).asIntBuffer();
    try (CLBuffer<int[]> buffer = clu.createMem(CLType.INT, values.length)) {
      buffer.write(source);
      buffer.read(target);
      assertThat(Arrays.mismatch(buffer.read(), values)).isEqualTo(-1);
      assertThat(target.mismatch(source)).isEqualTo(-1);
    }
  }

  @Test
  void unsuitableNioBuffersAreRefused() {
    CLBuffer<float[]> buffer = clu.createMem(new float[2]);
    assertThatThrownBy(() -> buffer.read(IntBuffer.allocate(2)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage(
            "the buffer holds FLOAT elements, but the NIO buffer holds int; pass a FloatBuffer");
    assertThatThrownBy(() -> clu.createMem(new long[1]).write(ByteBuffer.allocate(8)))
        .hasMessageContainingAll("asLongBuffer()", "as(CLType.BYTE)");
    assertThatThrownBy(() -> clu.createMem(new short[1]).write(CharBuffer.allocate(1)))
        .hasMessageEndingWith("holds char; pass a ShortBuffer");
    assertThatThrownBy(() -> buffer.write(CharBuffer.allocate(2)))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> buffer.read(FloatBuffer.allocate(2).asReadOnlyBuffer()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("read-only");
    assertThatThrownBy(() -> buffer.write(FloatBuffer.allocate(3)))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void rangesOutsideEitherSideAreRefused() {
    CLBuffer<int[]> buffer = clu.createMem(new int[] {1, 2, 3, 4});
    for (long[] range :
        new long[][] {
          {-1, 0, 1},
          {2, 0, 3},
          {0, -1, 1},
          {0, 4, 2},
          {0, 0, -1},
          {Long.MAX_VALUE, 0, 2},
          {1L << 62, 0, 1}
        }) {
      assertThatThrownBy(() -> buffer.write(range[0], new int[5], (int) range[1], (int) range[2]))
          .isInstanceOf(IndexOutOfBoundsException.class);
      assertThatThrownBy(() -> buffer.read(range[0], new int[5], (int) range[1], (int) range[2]))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> buffer.write(new int[3]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("has 3 elements and the buffer 4");
    assertThat(buffer.read()).containsExactly(1, 2, 3, 4);
  }

  @Test
  @SuppressWarnings("unchecked")
  void anUncheckedCastCannotSmuggleInAnotherArray() {
    CLBuffer<Object> buffer = (CLBuffer<Object>) (CLBuffer<?>) clu.createMem(new long[2]);
    assertThatThrownBy(() -> buffer.read(new String[2]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("a buffer of LONG takes a long[], not a String[]");
  }

  @Test
  void emptyBuffersWork() {
    CLBuffer<float[]> empty = clu.createMem(new float[0]);
    empty.write(new float[0]);
    empty.read(ByteBuffer.allocateDirect(0).asFloatBuffer());
    queue.launch(saxpy(), CLRange.of(0), 1f, empty, clu.createMem(CLType.FLOAT, 0));
    assertThat(empty.read()).isEmpty();
  }

  @Test
  void impossibleSizesNameTheLimit() {
    long limit = clu.getDevice().getMaxAllocationSize();
    assertThatThrownBy(() -> clu.createMem(CLType.BYTE, limit + 1))
        .isInstanceOf(CLException.class)
        .hasMessageContainingAll((limit + 1) + " bytes", "allows is " + limit);
    assertThatThrownBy(() -> clu.createMem(CLType.INT, -1))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> clu.createMem(CLType.LONG, 1L << 61))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("must be from 0 to");
  }
}
