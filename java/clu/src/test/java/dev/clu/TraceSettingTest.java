package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.CLSpan.Kind;
import dev.clu.TraceFileTest.Event;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dclu.trace=FILE}, on a program that is not changed for it. */
@Timeout(240)
class TraceSettingTest {
  @TempDir Path folder;

  private ChildJvm traced() {
    return new ChildJvm(folder, Launcher.class).option("-Dclu.trace=t.json");
  }

  private long launchesIn(String file) {
    return CLTrace.read(folder.resolve(file)).getRows().stream()
        .filter(row -> row.kind() == Kind.KERNEL)
        .mapToLong(CLTrace.Row::count)
        .sum();
  }

  @Test
  void itHoldsTheWholeRunUpToTheWorkThatWasQueuedAtTheExit() throws Exception {
    Files.writeString(folder.resolve("t.json"), "an older, longer file ".repeat(100_000));
    assertThat(traced().run("1000").succeeded()).isEmpty();
    assertThat(Event.allIn(folder.resolve("t.json")))
        .extracting(Event::name)
        .contains("load the drivers", "count.cl", "allocate");
    assertThat(launchesIn("t.json")).isEqualTo(1000);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aKilledProcessLeavesATraceThatOpensAndASecondWriterGetsAnotherName() throws Exception {
    Path file = folder.resolve("t.json");
    Process first = traced().start(folder.resolve("log"), String.valueOf(Long.MAX_VALUE));
    try {
      while (!Files.exists(file) || Files.size(file) < 4 << 20) {
        assertThat(first.isAlive()).isTrue();
        Thread.sleep(10);
      }
      // The file stays locked, but doesn't grow by hundreds of megabytes meanwhile.
      new ProcessBuilder("sh", "-c", "kill -STOP " + first.pid()).start().waitFor();
      assertThat(traced().run("7").succeeded()).contains("so this one goes to t-2.json");
    } finally {
      first.destroyForcibly().waitFor();
    }
    assertThat(launchesIn("t.json")).isGreaterThan(100);
    assertThat(launchesIn("t-2.json")).isEqualTo(7);
  }

  @Test
  void aFileThatCannotBeWrittenIsReportedBeforeAnyWork() throws Exception {
    assertThat(
            new ChildJvm(folder, Launcher.class)
                .env("CLU_TRACE", "none/t.json")
                .run("1")
                .exitedWith(1))
        .contains(
            "can't use clu.trace: can't write the trace to none/t.json: ", "at dev.clu.CLU.open");
    assertThat(traced().option("-Dclu.trace=true").run("1").exitedWith(1))
        .contains("takes a file's name");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFullDiskIsReportedOnceAndLeavesAWholeFile() throws Exception {
    List<String> limited = List.of("sh", "-c", "ulimit -f 16384 && exec \"$@\"", "sh");
    assertThat(traced().under(limited).run("28000").succeeded())
        .containsOnlyOnce("CLU: can't write the trace to t.json: ");
    assertThat(Event.allIn(folder.resolve("t.json")))
        .anyMatch(event -> event.name().equals("count.cl"));
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void memoryStaysFlatAndNoLaunchIsLost() throws Exception {
    int launches = OnDevice.briefly(100_000);
    String growth =
        traced()
            .option("-Xms16m", "-Xmx16m", "-XX:+AlwaysPreTouch")
            .run(String.valueOf(launches), String.valueOf(3 * launches))
            .succeeded();
    // Keeping the spans of 300,000 launches would take more than 80 MiB.
    assertThat(Long.parseLong(growth)).isLessThan(45);
    assertThat(launchesIn("t.json")).isEqualTo(4 * launches);
  }
}
