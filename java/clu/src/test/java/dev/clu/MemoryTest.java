package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fills, copies, slices, views, mappings and pinned memory. */
class MemoryTest extends OnDevice {
  private CLBuffer<int[]> counting(int length) {
    return clu.createMem(IntStream.range(0, length).toArray());
  }

  @Test
  void accessFlagsAreForKernelsAndTheHostStillReadsAndWrites() {
    CLBuffer<float[]> in = clu.createMem(CLType.FLOAT, 1, CLAccess.READ_ONLY);
    CLBuffer<float[]> out = clu.createMem(CLType.FLOAT, 1, CLAccess.WRITE_ONLY);
    in.write(new float[] {3});
    queue.launch(
        build("kernel void k(global const float* a, global float* b) { *b = *a; }")
            .createKernel("k"),
        ONE,
        in,
        out);
    assertThat(out.read()).containsExactly(3);
  }

  @Test
  void aFillRepeatsItsPattern() {
    CLBuffer<int[]> x = counting(6);
    queue.fillAsync(x, 2, 4, new int[] {7, 8}).await();
    assertThat(x.read()).containsExactly(0, 1, 7, 8, 7, 8);
    x.fill(new int[] {-1});
    assertThat(x.read()).containsOnly(-1);
    assertThatThrownBy(() -> x.fill(new int[3]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("this one is 12");
    assertThatThrownBy(() -> x.fill(new int[4]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("whole number of times");
    assertThatThrownBy(() -> queue.fillAsync(x, 5, 2, new int[1]))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void copiesMoveRangesThatDoNotOverlap() {
    CLBuffer<int[]> x = counting(6);
    CLBuffer<int[]> y = clu.createMem(CLType.INT, 4);
    x.copyTo(3, y, 1, 2);
    x.copyTo(0, x, 3, 3);
    x.copyTo(6, y, 4, 0);
    assertThat(y.read()).containsExactly(0, 3, 4, 0);
    assertThat(x.read()).containsExactly(0, 1, 2, 0, 1, 2);
    assertThatThrownBy(() -> x.copyTo(0, x.as(CLType.INT), 2, 3))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("overlap");
    assertThatThrownBy(() -> x.copyTo(0, y, 0, 5)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void rectanglesAndBoxesAreCopied() {
    CLBuffer<int[]> grid = counting(24);
    CLBuffer<int[]> tile = clu.createMem(CLType.INT, 4);
    grid.copyTo(CLRect.of(2, 2).at(1, 2).in(6), tile, CLRect.of(2, 2));
    assertThat(tile.read()).containsExactly(13, 14, 19, 20);
    queue
        .copyAsync(grid, CLRect.of(1, 2, 2).at(3, 1, 0).in(4, 3), tile, CLRect.of(1, 2, 2))
        .await();
    assertThat(tile.read()).containsExactly(7, 11, 19, 23);
    for (CLRect outside :
        new CLRect[] {
          CLRect.of(2, 2).at(5, 0).in(6),
          CLRect.of(2, 2).at(0, 3).in(6),
          CLRect.of(2, 2).in(Long.MAX_VALUE)
        }) {
      assertThatThrownBy(() -> grid.copyTo(outside, tile, CLRect.of(2, 2)))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertThatThrownBy(() -> grid.copyTo(CLRect.of(4, 1), tile, CLRect.of(2, 2)))
        .hasMessageEndingWith("differ in size");
  }

  @Test
  void disjointRectanglesOfOneBufferAreCopiedWhateverTheirRows() {
    CLBuffer<int[]> x = counting(16);
    x.copyTo(CLRect.of(2, 2).in(4), x, CLRect.of(2, 2).at(2, 2).in(4));
    assertThat(x.read()).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 12, 13, 4, 5);
    // The rows of these two tiles interleave.
    x.copyTo(CLRect.of(2, 2).in(4), x, CLRect.of(2, 2).at(2, 0).in(4));
    assertThat(x.read()).startsWith(0, 1, 0, 1, 4, 5, 4, 5, 8);
    x.copyTo(CLRect.of(1, 3).in(4), x, CLRect.of(1, 3).at(1, 5).in(2));
    assertThat(x.read()).endsWith(0, 0, 12, 4, 4, 8);
  }

  @Test
  void rectanglesAreCopiedBetweenSlicesWithDifferentRows() {
    int step = (int) clu.getDevice().getInfoLong(0x1019) / Integer.SIZE;
    CLBuffer<int[]> whole = counting(2 * step);
    CLBuffer<int[]> target = whole.slice(step, 6);
    whole.slice(0, 8).copyTo(CLRect.of(2, 2).at(1, 0).in(4), target, CLRect.of(2, 2).in(3));
    assertThat(target.read()).containsExactly(1, 2, step + 2, 5, 6, step + 5);
  }

  @Test
  void aRectangleThatOverlapsItselfIsRefused() {
    CLBuffer<int[]> x = counting(16);
    CLRect corner = CLRect.of(2, 2).in(4);
    for (CLBuffer<int[]> target : List.of(x, x.as(CLType.INT), x.slice(0, 12))) {
      for (CLRect to : List.of(corner, corner.at(1, 1), CLRect.of(2, 2).at(0, 1).in(3))) {
        assertThatThrownBy(() -> x.copyTo(corner, target, to))
            .isInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("overlap");
      }
    }
    assertThat(x.read()).isEqualTo(IntStream.range(0, 16).toArray());
  }

  @Test
  void slicesShareMemoryAndOutliveTheirParent() {
    int step = (int) clu.getDevice().getInfoLong(0x1019) / Integer.SIZE;
    CLBuffer<int[]> whole = counting(4 * step);
    boolean canNest = !hasQuirk("disjoint-slices");
    CLBuffer<int[]> inner =
        canNest ? whole.slice(step, 2 * step).slice(step, 2) : whole.slice(2 * step, 2);
    queue.launch(
        build("kernel void k(global int* x) { x[1] = -x[0]; }").createKernel("k"), ONE, inner);
    assertThat(whole.read()[2 * step + 1]).isEqualTo(-2 * step);
    assertThatThrownBy(() -> whole.slice(1, 1))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("multiple of " + 4 * step + " bytes");
    whole.close();
    assertThat(inner.read()).containsExactly(2 * step, -2 * step);
  }

  @Test
  void overlappingSlicesWorkOrAreRefused() {
    CLKernel saxpy = saxpy();
    CLBuffer<float[]> whole = clu.createMem(CLType.FLOAT, 600);
    whole.fill(new float[] {1});
    CLBuffer<float[]> outer = whole.slice(0, 400);
    queue.launch(saxpy, CLRange.of(400), 1f, outer, outer);
    if (hasQuirk("disjoint-slices")) {
      outer.close();
      assertThatThrownBy(() -> whole.slice(256, 100))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageStartingWith("bytes 1024..1424 overlap an earlier slice of bytes 0..1600");
      assertThat(whole.slice(0, 400).read()).containsOnly(2);
      return;
    }
    CLBuffer<float[]> inner = whole.slice(256, 100);
    queue.launch(saxpy, CLRange.of(100), 1f, inner, inner);
    outer.close();
    assertThat(inner.read()).containsOnly(4);
  }

  @Test
  void aSliceCanBeMadeWhileItsParentIsMappedAndKeepsItsMemoryThroughALaunch() {
    int length = 1 << 24;
    CLBuffer<float[]> whole = clu.createMem(CLType.FLOAT, 256 + length);
    CLBuffer<float[]> sums = clu.createMem(CLType.FLOAT, length);
    CLBuffer<float[]> tail;
    try (CLMapping mapping = whole.map(0, 257, CLAccess.READ_WRITE)) {
      tail = whole.slice(256, length);
      mapping.getBytes().asFloatBuffer().put(256, 3);
    }
    queue.launch(saxpy(), CLRange.of(length), 2f, tail, sums);
    tail.close();
    whole.close();
    assertThat(sums.read()).startsWith(6, 0).endsWith(0);
  }

  @Test
  void aViewSeesTheSameBytes() {
    CLBuffer<float[]> floats = clu.createMem(new float[] {1, 2, 3});
    floats.as(CLType.INT).write(1, new int[] {Float.floatToIntBits(9)}, 0, 1);
    assertThat(floats.read()).containsExactly(1, 9, 3);
    assertThatThrownBy(() -> floats.as(CLType.LONG)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aMappingIsWrittenBackAndKeepsOtherWorkOut() {
    CLBuffer<float[]> x = clu.createMem(new float[] {1, 2, 3});
    try (CLMapping mapping = x.map(1, 2, CLAccess.READ_WRITE)) {
      FloatBuffer floats = mapping.getBytes().asFloatBuffer();
      floats.put(1, floats.get(0) * 10);
      assertThatThrownBy(x::read)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("mapped");
      assertThatThrownBy(() -> queue.launch(saxpy(), ONE, 1f, x, x))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("'x' is mapped");
    }
    assertThat(x.read()).containsExactly(1, 2, 20);
    try (CLMapping mapping = x.map(0, 0, CLAccess.READ_ONLY)) {
      assertThat(mapping.getBytes().isReadOnly()).isTrue();
    }
  }

  @Test
  void viewsOfMappedAndPinnedMemoryOutliveAllThatMadeThem() throws InterruptedException {
    int length = 16 << 20;
    IntBuffer mapped;
    IntBuffer pinned;
    try (CLU own = CLU.open();
        CLBuffer<int[]> x = own.createMem(CLType.INT, length);
        CLMapping mapping = x.map(0, length, CLAccess.READ_WRITE)) {
      mapped = mapping.getBytes().asIntBuffer();
      pinned = own.createPinnedMemory(4 * length).slice().asIntBuffer();
    }
    for (int round = 0; round < 3; round++) {
      System.gc();
      Thread.sleep(50);
    }
    assertThat(mapped.put(length - 1, 5).get(length - 1)).isEqualTo(5);
    assertThat(pinned.put(length - 1, 6).get(length - 1)).isEqualTo(6);
  }

  @Test
  void pinnedAndOrdinaryDirectMemoryMoveLargeBuffers() {
    byte[] data = new byte[(20 << 20) + 3];
    new Random(4).nextBytes(data);
    ByteBuffer pinned = clu.createPinnedMemory(data.length);
    ByteBuffer ordinary = ByteBuffer.allocateDirect(data.length);
    assertThat(pinned.mismatch(ordinary)).isEqualTo(-1);
    try (CLBuffer<byte[]> x = clu.createMem(data);
        CLBuffer<byte[]> y = clu.createMem(CLType.BYTE, data.length)) {
      x.read(pinned);
      queue.writeAsync(y, 0, pinned).close();
      y.read(ordinary);
      x.fill(new byte[1]);
      x.write(ordinary);
      assertThat(Arrays.mismatch(x.read(), data)).isEqualTo(-1);
    }
  }

  @Test
  void closedPinnedMemoryFinishesItsTransfersAndNeverDangles() {
    CLBuffer<byte[]> x = clu.createMem(CLType.BYTE, 1 << 20);
    CLPinnedMemory pinned = clu.openPinnedMemory(1 << 20);
    ByteBuffer bytes = pinned.getBytes().put(12_345, (byte) 7);
    CLUserEvent gate = clu.createUserEvent();
    queue.writeAsync(x, 0, bytes, gate);
    pinned.close();
    pinned.close();
    gate.complete();
    assertThat(x.read()[12_345]).isEqualTo((byte) 7);
    assertThat(bytes.put(0, (byte) 1).get(0)).isOne();
    assertThatThrownBy(pinned::getBytes)
        .isInstanceOf(IllegalStateException.class)
        .hasMessage("the pinned memory has been closed");
    assertThatThrownBy(() -> clu.openPinnedMemory(-1)).isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aBufferPastTheDevicesLimitIsRefusedAndTheLimitIsNamed() {
    long limit = clu.getDevice().getMaxAllocationSize();
    assertThatThrownBy(() -> clu.createMem(CLType.BYTE, limit + 1))
        .hasMessageContaining("the largest buffer");
  }

  @Test
  void offsetsPast2GibWork() {
    long length = (1L << 31) + 4096;
    assumeTrue(
        clu.getDevice().getMaxAllocationSize() >= length, "the device has no buffers over 2 GiB");
    try (CLBuffer<byte[]> big = clu.createMem(CLType.BYTE, length)) {
      big.write(length - 3, new byte[] {1, 2}, 0, 2);
      queue.launch(
          build("kernel void k(global char* x, long i) { x[i] = x[i - 1] + x[i - 2]; }")
              .createKernel("k"),
          ONE,
          big,
          length - 1);
      big.copyTo(length - 4, big, 0, 4);
      assertThat(big.slice(0, 4).read()).containsExactly(0, 1, 2, 3);
      assertThatThrownBy(big::read)
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("in parts");
      assertThatThrownBy(() -> big.map(0, length, CLAccess.READ_ONLY))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("in parts");
    }
  }
}
