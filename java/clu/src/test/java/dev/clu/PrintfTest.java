package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What kernels print, when standard output isn't a terminal. */
class PrintfTest {
  /** Waits for a printing kernel in each way, and prints a line of its own after each wait. */
  static final class Printer {
    private static final String SOURCE =
        "kernel void say(int n, global int* out) { *out = n; %s(\"kernel %%d\\n\", n); }";

    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        boolean isInOption = args[0].equals("option");
        CLSource source = CLSource.of("say.cl", SOURCE.formatted(isInOption ? "SAY" : "printf"));
        CLKernel say =
            clu.createProgram(source).build(isInOption ? "-DSAY=printf" : "").createKernel("say");
        CLCommandQueue queue = clu.getCommandQueue();
        CLBuffer<int[]> out = clu.createMem(CLType.INT, 1);
        CLRange one = CLRange.of(1);

        queue.launch(say, one, 1, out);
        queue.finish();
        System.out.println("finished");

        queue.launch(say, one, 2, out);
        System.out.println("read " + out.read()[0]);

        queue.launchAsync(say, one, List.of(), 3, out).await();
        System.out.println("awaited");

        queue.launchAsync(say, one, List.of(), 4, out).toFuture().join();
        System.out.println("joined");

        CLEvent polled = queue.launchAsync(say, one, List.of(), 5, out);
        while (!polled.isDone()) {
          Thread.onSpinWait();
        }
        System.out.println("polled");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"source", "option"})
  void aKernelsOutputAppearsBeforeAWaitForItReturns(String place, @TempDir Path folder)
      throws Exception {
    ChildJvm child = new ChildJvm(folder, Printer.class).option("-Dclu.cache=on");
    for (String start : List.of("from source", "from the cache")) {
      assertThat(child.run(place).succeeded().lines())
          .as(start)
          .containsSubsequence(
              "kernel 1",
              "finished",
              "kernel 2",
              "read 2",
              "kernel 3",
              "awaited",
              "kernel 4",
              "joined",
              "kernel 5",
              "polled");
    }
  }
}
