package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Once a transfer has returned, every queue and every thread sees its data. */
class VisibilityTest extends OnDevice {
  private static final int ROUNDS = 1000;
  private static final String READERS =
      """
      kernel void buffer(global const int* in, global int* out) { *out = *in; }
      kernel void image(read_only image2d_t in, global int* out) {
        const sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
        *out = read_imagef(in, nearest, (int2)(0, 0)).x;
      }\
      """;

  /**
   * Has another queue read what {@code store} returns in each round, which is that round's number.
   */
  private void assertNoneIsStale(String reader, IntFunction<Object> store) {
    try (CLProgram program = build(READERS);
        CLKernel kernel = program.createKernel(reader);
        CLCommandQueue other = clu.createCommandQueue();
        CLBuffer<int[]> out = clu.createMem(CLType.INT, 1)) {
      int[] seen = new int[ROUNDS];
      for (int round = 0; round < ROUNDS; round++) {
        other.launchAsync(kernel, ONE, List.of(), store.apply(round), out).await();
        out.read(0, seen, round, 1);
      }
      assertThat(IntStream.range(0, ROUNDS).filter(round -> seen[round] != round)).isEmpty();
    }
  }

  @Test
  void aWrite() {
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1);
    assertNoneIsStale(
        "buffer",
        round -> {
          x.write(new int[] {round});
          return x;
        });
  }

  @Test
  void anAwaitedWrite() {
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1);
    assertNoneIsStale(
        "buffer",
        round -> {
          queue.writeAsync(x, new int[] {round}).await();
          return x;
        });
  }

  @Test
  void aClosedMapping() {
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1);
    assertNoneIsStale(
        "buffer",
        round -> {
          try (CLMapping mapping = x.map(0, 1, CLAccess.WRITE_ONLY)) {
            mapping.getBytes().putInt(0, round);
          }
          return x;
        });
  }

  @Test
  void aNewBuffer() {
    assertNoneIsStale("buffer", round -> clu.createMem(new int[] {round}));
  }

  @Test
  void anImagesWrite() {
    CLImageFormat floats =
        new CLImageFormat(CLImageFormat.Channels.RGBA, CLImageFormat.Encoding.FLOAT);
    CLImage image = clu.createImage2D(floats, 1, 1);
    assertNoneIsStale(
        "image",
        round -> {
          image.write(new float[] {round, 0, 0, 0});
          return image;
        });
  }

  /** Four threads read their own quarters of one array, again and again. */
  static final class SharedArray {
    public static void main(String[] args) {
      int quarter = 1 << 20;
      int[] data = IntStream.rangeClosed(1, 4 * quarter).toArray();
      try (CLU clu = CLU.open();
          CLBuffer<int[]> x = clu.createMem(data)) {
        for (int round = 0; round < 20; round++) {
          int[] shared = new int[data.length];
          Threads.run(4, part -> x.read((long) part * quarter, shared, part * quarter, quarter));
          assertThat(Arrays.mismatch(shared, data)).isEqualTo(-1);
        }
      }
      System.out.println("whole");
    }
  }

  /** With the first option HotSpot lends native code a copy of an array, as other JVMs may. */
  @ParameterizedTest
  @ValueSource(strings = {"-XX:+CheckJNICalls", "-XX:-CheckJNICalls"})
  void concurrentReadsIntoOneArrayAllArrive(String option, @TempDir Path folder) throws Exception {
    ChildJvm child =
        new ChildJvm(folder, SharedArray.class).option(option, "-XX:+AllowUserSignalHandlers");
    assertThat(child.run().succeeded()).endsWith("whole");
  }
}
