package dev.clu;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A program that knows nothing of traces. It launches a kernel, and leaves everything open. */
final class Launcher {
  private Launcher() {}

  /**
   * Takes the number of launches. With a second, it goes on, and prints how many MiB it grew by.
   */
  public static void main(String[] args) throws IOException {
    Runnable launch = launchOn(CLU.open());
    for (long i = Long.parseLong(args[0]); i > 0; i--) {
      launch.run();
    }
    if (args.length > 1) {
      long before = peakMebibytes();
      for (long i = Long.parseLong(args[1]); i > 0; i--) {
        launch.run();
      }
      System.out.println(peakMebibytes() - before);
    }
  }

  static Runnable launchOn(CLU clu) {
    String source = "kernel void count(global int* x) { ++*x; }";
    CLKernel kernel = clu.createKernelFromString(source, "count.cl", "count");
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 1);
    return () -> clu.getCommandQueue().launch(kernel, CLRange.of(1), x);
  }

  private static long peakMebibytes() throws IOException {
    String status = Files.readString(Path.of("/proc/self/status"));
    return Long.parseLong(status.split("VmHWM:\\s*")[1].split(" ")[0]) >> 10;
  }
}
