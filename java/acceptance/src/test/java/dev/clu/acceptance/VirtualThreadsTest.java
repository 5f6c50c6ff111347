package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Virtual threads, which the library's own tests are too old a Java to name. */
class VirtualThreadsTest {
  /** There is one carrier, so the thread that opens a gate runs only if every waiter has parked. */
  private static final String PROGRAM =
      """
      import dev.clu.*;
      import java.lang.management.ManagementFactory;
      import java.util.*;
      import java.util.concurrent.*;
      import java.util.function.Consumer;

      class User {
        static final CLU clu = CLU.open();
        static final CLCommandQueue queue = clu.getCommandQueue();
        static final CLBuffer<int[]> buffer = clu.createMem(CLType.INT, 1);

        public static void main(String[] args) throws Exception {
          System.setProperty("jdk.virtualThreadScheduler.parallelism", "1");
          System.setProperty("jdk.virtualThreadScheduler.maxPoolSize", "1");
          crowd("await", 10_000, CLEvent::await);
          crowd("finish", 2000, event -> queue.finish());
          crowd("read", 2000, event -> Objects.checkIndex(buffer.read()[0] - 2000, 1));
          crowd("map", 1, event -> buffer.map(0, 1, CLAccess.READ_ONLY).close());
          crowd("fill", 100, event -> buffer.fill(new int[] {1}));
          System.out.println(ManagementFactory.getThreadMXBean().getPeakThreadCount() < 400);
          Thread.ofVirtual().start(User::fail).join();
        }

        static void crowd(String name, int count, Consumer<CLEvent> wait) throws Exception {
          CLUserEvent gate = clu.createUserEvent();
          CLEvent filled = queue.fillAsync(buffer, 0, 1, new int[] {count}, gate);
          ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
          CountDownLatch started = new CountDownLatch(count);
          List<Future<?>> all = new ArrayList<>();
          for (int i = 0; i < count; i++) {
            all.add(threads.submit(() -> { started.countDown(); wait.accept(filled); }));
          }
          all.add(threads.submit(() -> { started.await(); return gate.complete(); }));
          try {
            for (Future<?> each : all) each.get(60, TimeUnit.SECONDS);
          } catch (TimeoutException e) {
            gate.complete();
            name += " hung";
          }
          System.out.println(name);
        }

        static void fail() {
          buffer.close();
          try {
            buffer.read();
          } catch (IllegalStateException e) {
            System.out.println(Arrays.toString(e.getStackTrace()).contains("User.fail"));
          }
        }
      }
      """;

  @Test
  void thousandsWaitWithoutKeepingTheirCarrierOrTakingAThreadEach(@TempDir Path folder)
      throws Exception {
    Shell shell = Shell.onRecentJdk(folder);
    assertThat(shell.runSource(shell.write("User.java", PROGRAM)).lines())
        .containsExactly("await", "finish", "read", "map", "fill", "true", "true");
  }
}
