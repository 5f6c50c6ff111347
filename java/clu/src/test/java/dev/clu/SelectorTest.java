package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Choosing a device, beside drivers that misbehave. */
class SelectorTest {
  @TempDir Path folder;

  /** Selects with the default workload, and then prints what {@code open()} takes. */
  static final class ByDefault {
    public static void main(String[] args) {
      if (args.length > 0 && CLU.isAvailable()) {
        System.setProperty("java.home", args[0]);
      }
      print(
          new CLSelector().timeLimit(Duration.ofSeconds(Integer.getInteger("limit", 60))).select());
      System.out.println("opened " + CLU.open().getDevice().getName());
    }
  }

  /** Selects with a workload that takes as many seconds as the device's name has letters. */
  static final class ByName {
    public static void main(String[] args) {
      CLSelector selector =
          new CLSelector()
              .workload(
                  "names 1",
                  new CLSelector.Workload() {
                    @Override
                    public Optional<Duration> onDevice(CLU clu) throws IOException {
                      String name = clu.getDevice().getName();
                      System.out.println("measuring " + clu.getDevice());
                      if (name.equals("throws")) {
                        throw new IOException("no test data");
                      }
                      clu.createKernelFromString(OnDevice.SAXPY, "s", "saxpy").close();
                      return name.equals("wrong")
                          ? Optional.empty()
                          : Optional.of(
                              Duration.ofSeconds(name.length() + clu.getDevice().getIndex()));
                    }

                    @Override
                    public Optional<Duration> onHost() {
                      return Optional.of(Duration.ofSeconds(5));
                    }
                  });
      for (String arg : args) {
        String[] p = arg.split("/", -1);
        switch (p[0]) {
          case "allow" -> selector.allow(p[1], p[2], p[3], p[4]);
          case "deny" -> selector.deny(p[1], p[2], p[3], p[4]);
          case "doubles" -> selector.require(CLDevice.Feature.DOUBLE);
          default -> selector.force(true);
        }
      }
      try {
        CLSelection selection = selector.select();
        print(selection);
        selection.open().close();
      } catch (CLException | IllegalArgumentException e) {
        System.out.println(
            e + " [" + (e instanceof CLException cl ? cl.getCode() : 0) + "] " + e.getCause());
      }
    }
  }

  /** Prints what {@code open()} takes. */
  static final class Opener {
    public static void main(String[] args) {
      System.out.println(CLU.open().getDevice().getName());
    }
  }

  static void print(CLSelection selection) {
    System.out.println("chose " + selection.getDevice().map(CLDevice::toString).orElse("none"));
    System.out.println(
        "ranking " + selection.getRanking() + ", native fastest " + selection.isNativeFastest());
    selection
        .getLeftOut()
        .forEach((entry, reason) -> System.out.println(entry.getName() + ": " + reason));
    selection.getNotes().forEach(note -> System.out.println("note: " + note));
  }

  private ChildJvm byName(String platforms) throws IOException {
    return new ChildJvm(folder, ByName.class).onlyFake(platforms);
  }

  @Test
  void badDriversAreLeftOutWithTheReasonAndNotTriedAgain() throws Exception {
    ChildJvm child = new ChildJvm(folder, ByDefault.class).withFake("crash,nocompile,wrong");
    String real = CLDevice.find("cpu").getName();
    String[] expected = {
      "crash: it crashed the process that measured it",
      "nocompile: it failed: building workload.cl",
      "internal compiler error",
      "wrong: it computed a wrong result: 0 instead of",
      "native CPU",
      "opened " + real
    };
    assertThat(child.run().succeeded())
        .contains(expected)
        .containsPattern("chose \\d:0 \\Q" + real)
        .doesNotContain("note:");
    assertThat(folder.toFile().list()).noneMatch(name -> name.startsWith("hs_err"));

    // With no Java to start, any measuring would leave a note.
    assertThat(child.run("/no/java").succeeded()).contains(expected).doesNotContain("note:");
  }

  /** A real device isn't offered, because on a busy machine it could miss a short limit too. */
  @Test
  void aDriverThatHangsIsLeftOutAndNotTriedAgain() throws Exception {
    ChildJvm child = new ChildJvm(folder, ByDefault.class).onlyFake("hang").option("-Dlimit=3");
    assertThat(child.run().succeeded()).contains("hang: it didn't finish in 3s");
    assertThat(child.run("/no/java").succeeded())
        .contains("hang: it didn't finish in 3s")
        .doesNotContain("note:");
  }

  @Test
  void whereNoChildCanStartItMeasuresInProcessAndSaysSo() throws Exception {
    assertThat(
            new ChildJvm(folder, ByDefault.class)
                .onlyFake("wrong")
                .run(folder.toString())
                .succeeded())
        .contains(
            "note: devices are measured in this process",
            "can't start",
            "wrong: it computed a wrong result",
            "native fastest true");
  }

  @Test
  void onlyNewDevicesAndNewDriversAreMeasured() throws Exception {
    assertThat(byName("longer,twin,twin").run().succeeded())
        .contains(
            "chose 0:1 twin",
            "ranking [0:1 twin, native CPU, 0:0 longer, 0:2 twin], native fastest false");
    assertThat(byName("longer,twin,twin").run().succeeded())
        .doesNotContain("measuring")
        .contains("ranking [0:1 twin, native CPU, 0:0 longer, 0:2 twin]");
    assertThat(byName("longer,a").run().succeeded().lines())
        .startsWith("measuring 0:1 a", "chose 0:1 a");
    assertThat(byName("twin").run().succeeded()).doesNotContain("measuring");
    assertThat(byName("longer").env("FAKE_VERSION", "2.0").run().succeeded())
        .contains("measuring 0:0 longer", "chose 0:0 longer", "native fastest true");
    assertThat(byName("longer").run("force").succeeded()).contains("measuring 0:0 longer");
  }

  @Test
  void rulesAndFeaturesLeaveDevicesOutUnmeasured() throws Exception {
    String output =
        byName("a,bb,ccc,doubles")
            .run("allow/linux|macos/FAKE/b+|c+/1\\..*", "allow/plan9///", "deny///bb/")
            .succeeded();
    assertThat(output)
        .contains("chose 0:2 ccc", "a: it is not on the allow list", "bb: it is on the deny list")
        .containsOnlyOnce("measuring");
    assertThat(byName("a,doubles").run("doubles").succeeded())
        .contains("chose 0:1 doubles", "a: it lacks the required feature DOUBLE");
    assertThat(byName("a").run("deny////").succeeded())
        .contains("chose none", "no OpenCL device can be used: {0:0 a=it is on the deny list}");
    assertThat(byName("a").run("deny///(/").succeeded())
        .contains("IllegalArgumentException: '(' is not a regular expression");
  }

  @Test
  void aWorkloadsFailuresAreTheDevicesOrTheCallers() throws Exception {
    assertThat(byName("wrong,nocompile,working").run().succeeded())
        .contains(
            "chose 0:2 working", "wrong: it computed a wrong result", "nocompile: it failed: ");
    assertThat(byName("first,throws").run().succeeded())
        .contains(
            "CLProfileException: the workload failed on 0:1 throws",
            "[1004] java.io.IOException: no test data");
    assertThat(byName("first").run().succeeded()).doesNotContain("measuring");
  }

  @Test
  void theSettingOverridesEverything() throws Exception {
    assertThat(byName("a,slower").env("CLU_DEVICE", "slower").run("deny////").succeeded())
        .startsWith("chose 0:1 slower")
        .contains("a: clu.device or CLU_DEVICE chooses 0:1 slower");
    assertThat(byName("a").env("CLU_DEVICE", "b").run().succeeded())
        .contains("CLUnavailableException: no OpenCL device matches 'b'", "0:0 a");
  }

  @Test
  void aDamagedProfileIsTreatedAsAbsentAndKept() throws Exception {
    Path file = Files.createDirectories(folder.resolve("cache/profiles")).resolve("names-1.xml");
    Files.writeString(file, "<profile><vers");
    assertThat(byName("a").logging().run().succeeded())
        .contains(
            "measuring", "\nthe profile is treated as absent: can't read " + file, "chose 0:0 a");
    assertThat(file.resolveSibling("names-1.xml.bak")).hasContent("<profile><vers");
    assertThat(byName("a").run().succeeded()).doesNotContain("measuring", "note:");
  }

  @Test
  void anEarlierBackupIsNeverReplaced() throws Exception {
    Path file = Files.createDirectories(folder.resolve("cache/profiles")).resolve("names-1.xml");
    for (String content : List.of("first", "second", "third")) {
      Files.writeString(file, content);
      assertThat(byName("a").run().succeeded()).contains("the old file is kept as " + file);
    }
    assertThat(file.resolveSibling("names-1.xml.bak")).hasContent("first");
    assertThat(file.resolveSibling("names-1.xml.2.bak")).hasContent("second");
    assertThat(file.resolveSibling("names-1.xml.3.bak")).hasContent("third");
  }

  @Test
  void openFollowsAProfileOnlyIfItCoversThePresentDevices() throws Exception {
    String entry =
        "<device><type>opencl</type><name>%s</name><driver>1.0</driver><time>%s</time><errors>%s</errors></device>";
    Path file =
        Files.createDirectories(folder.resolve("cache/profiles")).resolve("CLU-workload-1.xml");
    String content =
        "<profile><version>CLU workload 1</version>"
            + entry.formatted("a", 1, false)
            + entry.formatted("bb", 2, false)
            + entry.formatted("the strongest", 0, true)
            + "</profile>";
    Files.writeString(file, content);
    assertThat(new ChildJvm(folder, Opener.class).onlyFake("the strongest,bb,a").run().succeeded())
        .isEqualTo("a");
    assertThat(
            new ChildJvm(folder, Opener.class).onlyFake("the strongest,bb,a,new").run().succeeded())
        .isEqualTo("new");
    assertThat(file).hasContent(content);
  }
}
