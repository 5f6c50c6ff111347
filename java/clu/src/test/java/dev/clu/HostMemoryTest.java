package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The host's side of a buffer, where that is the user's own memory, chars, or queued records. */
class HostMemoryTest extends OnDevice {
  /** No piece of a transfer is a whole number of its twelve bytes. */
  record Sample(int id, float weight, short kind) {
    Sample {
      if (id < 0) {
        throw new IllegalArgumentException("a negative id");
      }
    }
  }

  interface Text {
    void shift(CLRange range, CLBuffer<char[]> text, char[] by);
  }

  private static ByteBuffer aligned(int size) {
    ByteBuffer bytes = ByteBuffer.allocateDirect(size + 256).alignedSlice(128);
    return bytes.limit(size).order(ByteOrder.nativeOrder());
  }

  @Test
  void aBufferOverTheUsersMemoryStartsWithItAndShowsItWhenMapped() {
    ByteBuffer bytes = aligned(8);
    FloatBuffer floats = bytes.asFloatBuffer().put(0, 1).put(1, 2);
    try (CLBuffer<float[]> y = clu.wrapMem(bytes, CLType.FLOAT)) {
      queue.launch(saxpy(), CLRange.of(2), 10f, clu.createMem(new float[] {1, 1}), y);
      try (CLMapping mapping = y.map(0, 2, CLAccess.READ_WRITE)) {
        assertThat(floats.get(1)).isEqualTo(12);
        floats.put(0, 5);
        assertThat(mapping.getBytes().getFloat(0)).isEqualTo(5);
      }
      y.read(floats);
      assertThat(y.read()).containsExactly(5, 12);
    }
  }

  @Test
  void aCpuWorksInTheUsersMemoryItself() {
    // Mesa's CPU device is built as a GPU's driver is.
    assumeTrue(clu.getDevice().getType() == CLDevice.Type.CPU && !isOn(MESA));
    ByteBuffer bytes = aligned(4);
    CLBuffer<float[]> y = clu.wrapMem(bytes, CLType.FLOAT);
    bytes.putFloat(0, 2);
    queue.launch(saxpy(), ONE, 10f, clu.createMem(new float[] {1}), y);
    queue.finish();
    assertThat(bytes.getFloat(0)).isEqualTo(12);
  }

  @Test
  void theUsersMemoryIsKeptForQueuedWorkAndThenLetGoUnchanged() throws InterruptedException {
    int count = 1 << 16;
    ByteBuffer owner = ByteBuffer.allocateDirect(4 * count + 256);
    WeakReference<ByteBuffer> watched = new WeakReference<>(owner);
    CLBuffer<float[]> sums = clu.createMem(CLType.FLOAT, count);
    CLUserEvent gate = clu.createUserEvent();
    ByteBuffer bytes = owner.alignedSlice(128).order(ByteOrder.nativeOrder()).putFloat(8192, 3);
    clu.wrapMem(bytes, CLType.FLOAT).close();
    try (CLKernel saxpy = saxpy();
        CLBuffer<float[]> x = clu.wrapMem(bytes, CLType.FLOAT)) {
      queue.launchAsync(saxpy, CLRange.of(count), List.of(gate), 2f, x, sums);
    }
    owner = null;
    bytes = null;
    System.gc();
    assertThat(watched.get()).isNotNull();
    gate.complete();
    assertThat(sums.read()[2048]).isEqualTo(6);
    collectUntil(() -> watched.get() == null);
  }

  @Test
  void memoryThatAKernelCouldCrashOnIsRefused() {
    for (ByteBuffer bytes : List.of(ByteBuffer.allocate(4), aligned(4).asReadOnlyBuffer())) {
      assertThatIllegalArgumentException().isThrownBy(() -> clu.wrapMem(bytes, CLType.INT));
    }
    assertThatIllegalArgumentException()
        .isThrownBy(() -> clu.wrapMem(aligned(8).position(4), CLType.INT))
        .withMessageEndingWith("use alignedSlice(128)");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> clu.wrapMem(aligned(6), CLType.INT))
        .withMessage("6 bytes are not a whole number of INT elements of 4 bytes");
    assertThat(clu.wrapMem(aligned(0), CLType.INT).read()).isEmpty();
  }

  @Test
  void twoBuffersOverTheSameBytesCannotBeCopiedOverEachOther() {
    ByteBuffer bytes = aligned(16).putInt(0, 7);
    CLBuffer<int[]> first = clu.wrapMem(bytes, CLType.INT);
    CLBuffer<int[]> second = clu.wrapMem(bytes, CLType.INT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> first.copyTo(0, second, 1, 2))
        .withMessageContaining("overlap");
    first.copyTo(0, second, 2, 2);
    assertThat(second.read()).containsExactly(7, 0, 7, 0);
  }

  @Test
  void charsAreUnsignedShorts() {
    CLProgram program =
        build(
            "kernel void shift(global ushort2* text, ushort2 by) { text[get_global_id(0)] += by;"
                + " }");
    CLBuffer<char[]> text = clu.createMem("HAL\uFF21".toCharArray());
    program.bind(Text.class).shift(CLRange.of(2), text, new char[] {1, 1});
    assertThat(new String(text.read())).isEqualTo("IBM\uFF22");
    text.write(1, CharBuffer.wrap("CE"));
    CharBuffer direct = aligned(6).asCharBuffer();
    queue.readAsync(text, 0, direct).await();
    assertThat(direct.toString()).isEqualTo("ICE");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> saxpy().setArg("x", text))
        .withMessageEndingWith("got CLBuffer of 4 CHAR; pass a CLBuffer of FLOAT");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 20_000, 1_500_000})
  void queuedRecordsAreConvertedInTheirTurn(int count) {
    Sample[] written = new Sample[count + 1];
    Sample[] read = new Sample[count + 2];
    try (CLBuffer<Sample[]> buffer = clu.createMem(CLType.of(Sample.class), count + 3)) {
      CLUserEvent gate = clu.createUserEvent();
      queue.writeAsync(buffer, 3, written, 1, count, gate);
      CLEvent done = queue.readAsync(buffer, 3, read, 2, count);
      Arrays.setAll(written, i -> new Sample(i, i / 2f, (short) i));
      gate.complete();
      done.await();
      assertThat(Arrays.mismatch(written, 1, count + 1, read, 2, count + 2)).isEqualTo(-1);
      assertThat(Arrays.mismatch(written, 1, count + 1, buffer.read(), 3, count + 3)).isEqualTo(-1);
      assertThat(read[1]).isNull();
    }
  }

  @Test
  void aRecordThatCannotBeConvertedFailsItsEventAlone() {
    CLBuffer<Sample[]> buffer = clu.createMem(new int[] {-1, 0, 0}).as(CLType.of(Sample.class));
    assertThatThrownBy(queue.readAsync(buffer, new Sample[1])::await)
        .isInstanceOf(CLException.class)
        .hasMessageContaining("a negative id");
    assertThatThrownBy(queue.writeAsync(buffer, new Sample[1])::await)
        .isInstanceOf(CLException.class);
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> queue.readAsync(buffer, 0, new Sample[1], 1, 1));
    Sample sample = new Sample(1, 2, (short) 3);
    queue.writeAsync(buffer, new Sample[] {sample});
    assertThat(buffer.read()).containsExactly(sample);
  }
}
