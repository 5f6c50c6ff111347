package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.CLArray;
import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.CLRange;
import dev.clu.CLType;
import dev.clu.CLU;
import dev.clu.CLVector;
import dev.clu.OnDevice;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists, their views, and the last calls that write elements. */
class ListsTest extends OnDevice {
  record Tag(byte kind, long id) {}

  record Body(short rank, @CLVector(3) float[] position, @CLArray(2) Tag[] tags, byte age) {}

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 255, 256, 257, 100_003})
  void aChainOfMapsAndZipsGivesEachElement(int size) {
    int[] values = IntStream.range(0, size).map(i -> i * 7919).toArray();
    try (CLList<Integer> list = CLList.of(clu, values)) {
      CLStream<Long> stream =
          list.stream().map(v -> v >> 1).zip(CLStream.range(clu, size), (v, i) -> (long) v * i);
      assertThat(stream.toArray(CLType.LONG))
          .isEqualTo(
              IntStream.range(0, size).mapToLong(i -> (long) (values[i] >> 1) * i).toArray());
    }
  }

  @Test
  void narrowNumbersKeepTheirSigns() {
    try (CLList<Byte> bytes = CLList.of(clu, new byte[] {-128, -1, 127});
        CLList<Short> shorts = bytes.stream().map(b -> (short) (b * 2)).toList()) {
      assertThat(shorts.toArray(CLType.SHORT)).containsExactly(-256, -2, 254);
      assertThat(shorts.stream().map(s -> (char) (short) s).map(c -> c + 1).toArray(CLType.INT))
          .containsExactly(65281, 65535, 255);
      assertThat(bytes.stream().min()).contains((byte) -128);
    }
  }

  @Test
  void aRecordHasTheSameLayoutOnTheHostAndInALambda() {
    Body[] bodies = new Body[3];
    Tag first = new Tag((byte) -1, 1L << 40);
    Arrays.setAll(
        bodies,
        i ->
            new Body(
                (short) -i,
                new float[] {i, 2, 3},
                new Tag[] {first, new Tag((byte) i, i)},
                (byte) i));
    CLFunction<Body, Body> turn =
        body -> {
          float[] at = body.position();
          return new Body(
              (short) (body.rank() - 1),
              new float[] {at[2], at[0], at[1]},
              new Tag[] {body.tags()[1], body.tags()[0]},
              (byte) (body.age() + 1));
        };
    try (CLList<Body> list = CLList.of(clu, bodies)) {
      assertThat(list.stream().map(turn).toArray(CLType.of(Body.class)))
          .usingRecursiveComparison()
          .isEqualTo(Arrays.stream(bodies).map(turn).toArray());
    }
  }

  @Test
  void aListAndAKernelShareTheirMemory() {
    try (CLKernel twice =
            clu.createKernelFromString(
                "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }", "k.cl", "twice");
        CLList<Integer> list = CLStream.range(clu, 4).toList();
        CLBuffer<int[]> buffer = list.buffer(CLType.INT)) {
      queue.launch(twice, CLRange.of(4), buffer);
      list.set(0, 9);
      try (CLBuffer<int[]> slice = buffer.slice(0, 3);
          CLList<Integer> view = CLList.ofInts(slice)) {
        view.stream().map(v -> v + 1).into(view);
      }
      assertThat(buffer.read()).containsExactly(10, 3, 5, 6);
      assertThat(list.get(2)).isEqualTo(5);
    }
  }

  @Test
  void aLambdaThatCapturesTheTargetSeesItsOldElements() {
    int last = 99_999;
    CLStream<Integer> indices = CLStream.range(clu, last + 1);
    try (CLList<Integer> list = indices.toList()) {
      CLStream<Integer> reversed = indices.map(i -> list.get(last - i));
      reversed.into(list);
      assertThat(list.toArray(CLType.INT))
          .isEqualTo(indices.map(i -> last - i).toArray(CLType.INT));
      reversed.filter(i -> i >= 0).into(list);
      assertThat(list.toArray(CLType.INT)).isEqualTo(indices.toArray(CLType.INT));
      reversed.scan(0, Math::max).into(list);
      assertThat(list.toArray(CLType.INT)).containsOnly(last);
    }
  }

  @Test
  void anOperatorThatCapturesTheTargetSeesItsOldElements() {
    try (CLList<Integer> list = CLStream.range(clu, 100_000).map(i -> 3).toList()) {
      CLStream.range(clu, 100_000)
          .map(i -> 1)
          .scan(0, (a, b) -> Math.min(a + b, list.get(0)))
          .into(list);
      int[] expected = new int[100_000];
      Arrays.setAll(expected, i -> Math.min(i + 1, 3));
      assertThat(list.toArray(CLType.INT)).isEqualTo(expected);
    }
  }

  @Test
  void anActionReadsAndSetsCapturedLists() {
    try (CLList<Float> from = CLList.of(clu, new float[] {1, 2, 3, 4, 5});
        CLList<Tag> to = CLStream.range(clu, 5).map(i -> new Tag((byte) 0, 0)).toList()) {
      CLStream.range(clu, from.size())
          .filter(i -> i != 1)
          .forEach(i -> to.set(to.size() - 1 - i, new Tag((byte) 1, from.get(i).longValue())));
      assertThat(to.toArray(CLType.of(Tag.class)))
          .extracting(Tag::id)
          .containsExactly(5L, 4L, 3L, 0L, 1L);
    }
  }

  @Test
  void lengthsPassTwoToThe31() {
    long length = (1L << 31) + 1000;
    assumeTrue(Engine.of(clu).tuning.isSerial() || clu.getDevice().getComputeUnits() > 8);
    assumeTrue(clu.getDevice().getMaxAllocationSize() > length);
    try (CLList<Byte> list = CLStream.range(clu, length).map(i -> (byte) (i >> 29)).toList()) {
      assertThat(list.get(length - 1)).isEqualTo((byte) 4);
      assertThat(list.stream().map(b -> (long) b).sum()).isEqualTo((6L << 29) + 4000);
      assertThat(list.stream().filter(b -> b >= 0).count()).isEqualTo(length);
    }
    CLStream<Long> few = CLStream.range(clu, 2 * length).filter(i -> (int) (long) i == 7);
    assertThat(few.sortedBy(i -> -i).toArray(CLType.LONG)).containsExactly((1L << 32) + 7, 7);
  }

  @Test
  void misuseIsNamed() {
    CLList<Integer> list = CLList.of(clu, new int[3]);
    CLStream<Integer> stream = list.stream();
    assertThatIndexOutOfBoundsException().isThrownBy(() -> list.get(3));
    assertThatIndexOutOfBoundsException().isThrownBy(() -> list.set(-1, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.toArray(CLType.FLOAT))
        .withMessage("the elements are INT, not FLOAT");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.zip(CLStream.range(clu, 4), Integer::sum).sum())
        .withMessageContaining("3 and 4 elements");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> CLStream.range(clu, 2).into(list))
        .withMessage("the stream has 2 elements and the list 3");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> stream.map(v -> v > 0).toList())
        .withMessageContaining("can't hold a Boolean");
    assertThatIllegalArgumentException().isThrownBy(() -> CLStream.range(clu, -1));
    try (CLU other = CLU.open()) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> CLStream.range(other, 3).map(i -> list.get(i)).sum())
          .withMessageContaining("another CLU");
    }
    list.close();
    assertThatIllegalStateException().isThrownBy(stream::sum).withMessageContaining("closed");
  }

  @Test
  void closingAViewLeavesItsBufferOpen() {
    try (CLBuffer<long[]> buffer = clu.createMem(new long[] {4, 5})) {
      CLList.ofLongs(buffer).close();
      assertThat(CLList.ofLongs(buffer).stream().sum()).isEqualTo(9);
    }
  }
}
