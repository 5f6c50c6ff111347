package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The process may end at any moment, with its own status and no crash. */
class ExitTest {
  @TempDir Path folder;

  /** Seeds the delays before each exit, so that every run tries the same ones. */
  private static final long SEED = 1;

  /**
   * Ends with a first launch, or another thread's builds, in flight. Its arguments are how to end,
   * and the milliseconds to wait first. It prints the delay, so that any failure reports it.
   */
  static final class Leaver {
    public static void main(String[] args) throws InterruptedException {
      System.out.println("delay " + args[1] + " ms");
      CLU clu = CLU.open();
      if (args[0].equals("building")) {
        Thread builder =
            new Thread(
                () -> {
                  while (true) {
                    launch(clu);
                  }
                });
        builder.setDaemon(true);
        builder.start();
      } else {
        launch(clu);
      }
      Thread.sleep(Integer.parseInt(args[1]));
      if (!args[0].equals("return")) {
        System.exit(7);
      }
    }

    /** The time in the source keeps it out of every cache, so each call really compiles. */
    static void launch(CLU clu) {
      String source =
          "kernel void k(global float* x) { x[0] = sin(x[1]) + " + System.nanoTime() + ".0f; }";
      CLKernel kernel = clu.createKernelFromString(source, "k.cl", "k");
      clu.getCommandQueue().launch(kernel, OnDevice.ONE, clu.createMem(CLType.FLOAT, 2));
    }
  }

  /** Exits while a launch that never ends is queued. Its argument is whether a hook closes CLU. */
  static final class Stuck {
    public static void main(String[] args) {
      CLU clu = CLU.open(CLDevice.find("cpu"));
      String source = "kernel void k(global volatile int* x) { while (x[0] == 0) { x[1]++; } }";
      CLKernel kernel = clu.createKernelFromString(source, "k.cl", "k");
      clu.getCommandQueue().launch(kernel, OnDevice.ONE, clu.createMem(CLType.INT, 2));
      if (Boolean.parseBoolean(args[0])) {
        Runtime.getRuntime().addShutdownHook(new Thread(clu::close));
      }
      System.exit(7);
    }
  }

  @ParameterizedTest
  @CsvSource({"return, 0, 60", "exit, 7, 60", "building, 7, 900"})
  void workInFlightDoesNotCrashTheExit(String how, int status, int maxDelayMillis)
      throws Exception {
    Random delays = new Random(SEED);
    for (int start = 0; start < ChildJvm.starts(); start++) {
      ChildJvm child =
          new ChildJvm(folder, Leaver.class).env("POCL_CACHE_DIR", folder.resolve("pocl"));
      String delay = String.valueOf(delays.nextInt(maxDelayMillis));
      assertThat(child.run(how, delay).exitedWith(status)).isEqualTo("delay " + delay + " ms");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEndlessKernelHoldsUpTheExitOnlyBriefly(boolean closesInAHook) throws Exception {
    OnDevice.assumeLaunchesDoNotWait();
    long start = System.nanoTime();
    new ChildJvm(folder, Stuck.class).run(String.valueOf(closesInAHook)).exitedWith(7);
    assertThat((System.nanoTime() - start) / 1e9).isLessThan(40);
  }
}
