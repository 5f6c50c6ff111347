package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** CLU's events in Flight Recorder. */
class FlightRecorderTest {
  @TempDir Path folder;

  private List<RecordedEvent> recorded(String type) throws IOException {
    return RecordingFile.readAllEvents(folder.resolve("r.jfr")).stream()
        .filter(event -> event.getEventType().getName().equals("dev.clu." + type))
        .toList();
  }

  /** Opens a CLU, launches and waits, and lets the JVM end the recording. */
  static final class Recorded {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      Launcher.launchOn(clu).run();
      clu.getCommandQueue().finish();
    }
  }

  @Test
  void aRecordingFromTheStartHasEveryKindOfEvent() throws Exception {
    new ChildJvm(folder, Recorded.class)
        .option("-XX:StartFlightRecording:filename=r.jfr")
        .run()
        .succeeded();
    assertThat(recorded("Kernel"))
        .singleElement()
        .satisfies(
            kernel -> {
              assertThat(kernel.getString("name")).isEqualTo("count");
              assertThat(kernel.getString("track")).isEqualTo("queue 1");
              assertThat(kernel.getInstant("began"))
                  .isBetween(
                      kernel.getStartTime().minusSeconds(60), kernel.getStartTime().plusSeconds(1));
            });
    assertThat(recorded("Build")).anyMatch(build -> build.getDuration("time").toNanos() > 0);
    assertThat(recorded("Allocation")).anyMatch(allocation -> allocation.getLong("bytes") == 4);
    assertThat(recorded("Wait")).anyMatch(wait -> wait.getString("track").equals("main"));
  }

  /** Records three of its launches, and then checks that tracing ends by itself. */
  static final class RecordedLater {
    public static void main(String[] args) throws Exception {
      CLU clu = CLU.open();
      Runnable launch = Launcher.launchOn(clu);
      launch.run();
      assertThat(isTraced(clu)).isFalse();
      try (Recording recording = new Recording()) {
        recording.start();
        List.of(launch, launch, launch).forEach(Runnable::run);
        clu.getCommandQueue().finish();
        recording.stop();
        launch.run();
        recording.dump(Path.of("r.jfr"));
      }
      OnDevice.collectUntil(() -> !isTraced(clu));
    }

    private static boolean isTraced(CLU clu) {
      StringBuilder asked = new StringBuilder();
      CLSection.open(clu, () -> asked.append("yes").toString()).close();
      return !asked.isEmpty();
    }
  }

  @Test
  void aRecordingMayStartAndStopWhileTheProgramRuns() throws Exception {
    new ChildJvm(folder, RecordedLater.class).run().succeeded();
    assertThat(recorded("Kernel")).hasSize(3);
  }

  /** Starts a recording behind an endless kernel, and exits with a trace to close in a hook. */
  static final class Stuck {
    public static void main(String[] args) {
      CLU clu = CLU.open(CLDevice.find("cpu"));
      String source = "kernel void spin(volatile global int* x) { while (*x == 0) {} }";
      CLU traced = CLU.open(CLDevice.find("cpu"));
      Runtime.getRuntime().addShutdownHook(new Thread(traced.trace()::close));
      for (CLU each : List.of(clu, traced)) {
        CLKernel spin = each.createKernelFromString(source, "spin.cl", "spin");
        each.getCommandQueue().launch(spin, CLRange.of(1), each.createMem(CLType.INT, 1));
        each.getCommandQueue().flush();
      }
      Recording recording = new Recording();
      recording.start();
      recording.stop();
      System.exit(7);
    }
  }

  @Test
  void anEndlessKernelHoldsUpNeitherARecordingNorTheExit() throws Exception {
    OnDevice.assumeLaunchesDoNotWait();
    new ChildJvm(folder, Stuck.class).run().exitedWith(7);
  }

  @Test
  void theJarRunsAndTracesWithoutTheModule() throws Exception {
    new ChildJvm(folder, Launcher.class)
        .option("--limit-modules=java.base", "-Dclu.trace=t.json")
        .run("1")
        .succeeded();
    assertThat(CLTrace.read(folder.resolve("t.json")).toString())
        .containsPattern("kernel +count +1 ");
  }
}
