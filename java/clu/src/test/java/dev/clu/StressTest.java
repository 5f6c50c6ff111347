package dev.clu;

import static dev.clu.OnDevice.briefly;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs that are brief here, and long under {@code ./dev stress}. */
class StressTest {
  @TempDir Path folder;

  /** Prints the MiB by which resident memory grows after a tenth of the launches and rounds. */
  static final class Soak {
    public static void main(String[] args) throws IOException {
      int launches = Integer.parseInt(args[0]);
      int rounds = Integer.parseInt(args[1]);
      CLU clu = CLU.open();
      CLProgram program = clu.createProgram(CLSource.of("saxpy.cl", OnDevice.SAXPY)).build();
      CLKernel saxpy = program.createKernel("saxpy");
      // A launch takes the device longer than the host, so the host runs ahead.
      CLBuffer<float[]> x = clu.createMem(CLType.FLOAT, 1 << 13);
      CLU.setKernelArgs(saxpy, 1f, x, x);
      long[] resident = new long[10];
      for (int part = 0; part < resident.length; part++) {
        for (int i = 0; i < rounds / resident.length; i++) {
          try (CLBuffer<float[]> y = clu.createMem(new float[64]);
              CLKernel kernel = program.createKernel("saxpy");
              CLEvent done =
                  clu.getCommandQueue().launchAsync(kernel, OnDevice.ONE, List.of(), 1f, x, y)) {
            done.await();
          }
        }
        for (int i = 0; i < launches / resident.length; i++) {
          clu.getCommandQueue().launch(saxpy, CLRange.of(x.getLength()));
        }
        resident[part] =
            Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ")[1]);
      }
      System.out.println((Arrays.stream(resident).max().orElseThrow() - resident[0]) * 4 / 1024.0);
    }
  }

  @Test
  void randomCallsGiveTheModelsResultOrARefusalAndLeakNothing() throws Exception {
    String outcomes =
        new ChildJvm(folder, RandomCalls.class)
            .run("1", ChildJvm.IS_LONG ? "10000000" : "30000")
            .succeeded();
    System.out.println(outcomes);
    assertThat(outcomes)
        .matches(
            "\\{CLException=\\d+, IllegalArgumentException=\\d+, IllegalStateException=\\d+,"
                + " IndexOutOfBoundsException=\\d+, NullPointerException=\\d+, worked=\\d{5,}}");
  }

  @Test
  void slicesMayBeClosedWhileTheyAndTheirParentAreInUse() throws Exception {
    String slices = String.valueOf(ChildJvm.IS_LONG ? 100_000 : briefly(10_000));
    assertThat(new ChildJvm(folder, SliceChurn.class).run(slices).succeeded()).isEqualTo("right");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void launchingAndCreatingWithoutEndLeaveMemoryFlat() throws Exception {
    int launches = ChildJvm.IS_LONG ? 5_000_000 : briefly(500_000);
    int rounds = ChildJvm.IS_LONG ? 500_000 : briefly(30_000);
    String growth =
        new ChildJvm(folder, Soak.class)
            .option("-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch")
            .run(String.valueOf(launches), String.valueOf(rounds))
            .succeeded();
    System.out.println("grew by " + growth + " MiB");
    assertThat(Double.parseDouble(growth)).isLessThan(20);
  }
}
