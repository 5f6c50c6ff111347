package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Memory of {@code java.lang.foreign}, which the library's own tests are too old a Java to name.
 */
class ArenasTest {
  private static final String PROGRAM =
      """
      import dev.clu.*;
      import java.lang.foreign.Arena;
      import java.nio.ByteBuffer;

      class User {
        public static void main(String[] args) {
          CLU clu = CLU.open();
          CLBuffer<byte[]> buffer = clu.createMem(new byte[] {7});
          for (Arena arena : new Arena[] {Arena.ofConfined(), Arena.ofShared(), Arena.ofAuto()}) {
            ByteBuffer bytes = arena.allocate(1).asByteBuffer();
            attempt(() -> clu.getCommandQueue().readAsync(buffer, 0, bytes).await(), bytes);
            attempt(() -> buffer.read(bytes), bytes);
          }
          Arena closed = Arena.ofConfined();
          ByteBuffer freed = closed.allocate(1).asByteBuffer();
          closed.close();
          attempt(() -> buffer.read(freed), ByteBuffer.allocate(1));
        }

        static void attempt(Runnable read, ByteBuffer bytes) {
          try {
            read.run();
            System.out.println(bytes.get(0));
          } catch (RuntimeException e) {
            System.out.println(e.getClass().getSimpleName());
          }
        }
      }
      """;

  @Test
  void memoryThatCouldBeFreedMeanwhileMovesOnlyInBlockingCalls(@TempDir Path folder)
      throws Exception {
    Shell shell = Shell.onRecentJdk(folder);
    String refused = "IllegalArgumentException";
    assertThat(shell.runSource(shell.write("User.java", PROGRAM)).lines())
        .containsExactly(refused, "7", refused, "7", "7", "7", "IllegalStateException");
  }
}
