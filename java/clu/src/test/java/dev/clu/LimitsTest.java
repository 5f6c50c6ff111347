package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Input past a limit is refused quickly, and in a small heap. */
class LimitsTest {
  @TempDir Path folder;

  /** Prints each refusal's first line. */
  static final class Overloader {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      List<Runnable> loads =
          List.of(
              () -> clu.createKernel("huge", "k"),
              () -> clu.createKernelFromString(" ".repeat(33 << 20), "long.cl", "k"),
              () -> clu.createKernel("wide0.h", "k"),
              () -> clu.createKernel("deep0.h", "k"),
              () -> CLProfile.read(Path.of("huge"), "1"));
      for (Runnable load : loads) {
        Duration start = processorTime();
        System.out.println(catchThrowable(load::run).getMessage().lines().limit(2).toList());
        // The slowest of these takes under a second, and several times that on an overloaded host.
        assertThat(processorTime().minus(start)).isLessThan(Duration.ofSeconds(30));
      }
    }

    /** Unlike the clock's time, this depends little on what else the machine is doing. */
    private static Duration processorTime() {
      return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    }
  }

  /** Builds a source of so many line ends, and prints the process's peak memory in MiB. */
  static final class LineEnds {
    public static void main(String[] args) throws IOException {
      Files.writeString(
          Path.of("k.cl"), "\n".repeat(Integer.parseInt(args[0])) + "kernel void k(int n) {}");
      CLU.open().createKernel("k.cl", "k").close();
      String status = Files.readString(Path.of("/proc/self/status"));
      System.out.println(Long.parseLong(status.split("VmHWM:\\s*")[1].split(" ")[0]) >> 10);
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void eachLineOfASourceCostsAFewBytes() throws Exception {
    ChildJvm child = new ChildJvm(folder, LineEnds.class).option("-Xmx256m");
    long usual = Long.parseLong(child.run("3000000").succeeded());
    long tenfold = Long.parseLong(child.run("30000000").succeeded());
    assertThat(tenfold - usual).as("MiB for 27 million more lines").isLessThan(27 * 25);
  }

  @Test
  void eachLimitIsNamed() throws Exception {
    try (RandomAccessFile sparse = new RandomAccessFile(folder.resolve("huge").toFile(), "rw")) {
      sparse.setLength(3L << 30);
    }
    for (int i = 0; i < 120; i++) {
      Files.writeString(
          folder.resolve("wide" + i + ".h"),
          i < 60 ? ("#include \"wide" + (i + 1) + ".h\"\n").repeat(2) : "\n");
      Files.writeString(folder.resolve("deep" + i + ".h"), "#include \"deep" + (i + 1) + ".h\"\n");
    }
    assertThat(
            new ChildJvm(folder, Overloader.class)
                .option("-Xmx256m")
                .run()
                .succeeded()
                .lines()
                .filter(line -> line.startsWith("[")))
        .satisfiesExactly(
            file -> assertThat(file).contains("huge is larger than the 32 MiB"),
            text -> assertThat(text).contains("long.cl is larger than the 32 MiB"),
            wide ->
                assertThat(wide)
                    .contains("with its headers, the program passes the limit of 32 MiB"),
            deep -> assertThat(deep).contains("nested more than 100 deep"),
            profile -> assertThat(profile).contains("huge", "MiB"));
  }
}
