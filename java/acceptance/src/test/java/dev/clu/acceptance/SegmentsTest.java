package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code CLSegments}, which the library's own tests are too old a Java to name. */
class SegmentsTest {
  private static final String PROGRAM =
      """
      import static java.lang.foreign.ValueLayout.JAVA_INT;

      import dev.clu.*;
      import java.lang.foreign.*;
      import java.util.*;

      class User {
        public static void main(String[] args) {
          CLU clu = CLU.open();
          CLCommandQueue queue = clu.getCommandQueue();
          CLBuffer<int[]> buffer = clu.createMem(new int[] {1, 2, 3});
          %s
        }

        static void show(MemorySegment ints) {
          System.out.println(Arrays.toString(ints.toArray(JAVA_INT)));
        }

        static void attempt(Runnable call) {
          try {
            call.run();
            System.out.println("done");
          } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
          }
        }
      }
      """;

  @TempDir Path folder;

  private List<String> run(String statements) throws Exception {
    Shell shell = Shell.onRecentJdk(folder);
    return shell
        .runSource(shell.write("User.java", PROGRAM.formatted(statements)))
        .lines()
        .toList();
  }

  @Test
  void everyKindOfSegmentMovesBothWays() throws Exception {
    String statements =
        """
        for (MemorySegment segment : List.of(
            Arena.ofConfined().allocate(12), Arena.ofShared().allocate(12),
            Arena.ofAuto().allocate(12), MemorySegment.ofArray(new int[3]))) {
          CLSegments.read(buffer, 1, segment.asSlice(4));
          show(segment);
          CLSegments.write(buffer, 1, segment.asSlice(8).asReadOnly());
          buffer.write(2, new int[] {segment.get(JAVA_INT, 8) + 1}, 0, 1);
        }
        MemorySegment own = Arena.ofAuto().allocate(8, 128);
        CLBuffer<int[]> over = CLSegments.wrap(clu, own, CLType.INT);
        buffer.copyTo(0, over, 0, 2);
        over.map(0, 2, CLAccess.READ_ONLY).close();
        show(own);\
        """;
    assertThat(run(statements))
        .containsExactly("[0, 2, 3]", "[0, 3, 4]", "[0, 4, 5]", "[0, 5, 6]", "[1, 6]");
  }

  @Test
  void aTransferFailsIfItsArenaClosesAndAMappingEndsWithIts() throws Exception {
    String statements =
        """
        Arena shared = Arena.ofShared();
        MemorySegment segment = shared.allocate(12);
        CLSegments.readAsync(queue, buffer, 0, segment).await();
        show(segment);
        CLUserEvent gate = clu.createUserEvent();
        CLEvent late = CLSegments.writeAsync(queue, buffer, 0, segment, gate);
        shared.close();
        gate.complete();
        attempt(late::await);
        attempt(() -> CLSegments.read(buffer, 0, segment));
        attempt(() -> CLSegments.map(buffer, 0, 3, CLAccess.WRITE_ONLY, shared));
        MemorySegment mapped;
        try (Arena arena = Arena.ofConfined()) {
          attempt(() -> CLSegments.readAsync(queue, buffer, 0, arena.allocate(4)));
          attempt(() -> CLSegments.read(buffer, 0, arena.allocate(5)));
          attempt(() -> CLSegments.read(buffer, 0, arena.allocate(4).asReadOnly()));
          attempt(() -> CLSegments.wrap(clu, arena.allocate(4, 128), CLType.INT));
          attempt(() -> CLSegments.map(buffer, 0, 3, CLAccess.READ_ONLY, Arena.global()));
          mapped = CLSegments.map(buffer, 1, 2, CLAccess.READ_WRITE, arena);
          mapped.set(JAVA_INT, 4, 9);
        }
        attempt(() -> show(mapped));
        System.out.println(Arrays.toString(buffer.read()));\
        """;
    String closed = "IllegalStateException";
    String refused = "IllegalArgumentException";
    assertThat(run(statements))
        .containsExactly(
            "[1, 2, 3]",
            "CLException",
            closed,
            closed,
            refused,
            refused,
            refused,
            refused,
            refused,
            closed,
            "[1, 2, 9]");
  }

  @Test
  void transfersAndMappingsPassTwoGibibytes() throws Exception {
    String statements =
        """
        long length = (1L << 29) + 1;
        if (clu.getDevice().getMaxAllocationSize() < 4 * length) {
          return;
        }
        CLBuffer<int[]> large = clu.createMem(CLType.INT, length);
        try (Arena shared = Arena.ofShared()) {
          MemorySegment segment = shared.allocate(JAVA_INT, length);
          segment.setAtIndex(JAVA_INT, length - 1, 5);
          CLSegments.writeAsync(queue, large, 0, segment).await();
          try (Arena arena = Arena.ofConfined()) {
            MemorySegment mapped = CLSegments.map(large, 0, length, CLAccess.READ_WRITE, arena);
            mapped.setAtIndex(JAVA_INT, length - 2, 4);
          }
          // The same memory under the global arena takes the direct route.
          CLSegments.read(large, 0, segment.reinterpret(Arena.global(), null));
          show(segment.asSlice(4 * (length - 3)));
        }\
        """;
    List<String> output = run(statements);
    assumeFalse(output.isEmpty(), "the device has no buffers over 2 GiB");
    assertThat(output).containsExactly("[0, 4, 5]");
  }
}
