package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cache folders whose names the locale can't spell. */
@EnabledOnOs(OS.LINUX)
class CacheFolderTest {
  @TempDir Path folder;

  /** Does everything that uses the cache folder. */
  static final class User {
    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        clu.createKernelFromString(OnDevice.SAXPY, "saxpy.cl", "saxpy").close();
      }
      CLSelection selection =
          new CLSelector().workload("w", clu -> Optional.of(Duration.ofSeconds(1))).select();
      System.out.println("chose a device: " + selection.getDevice().isPresent());
    }
  }

  /**
   * Runs the child after a shell command, in which {@code $d} is a folder that isn't ASCII. The
   * shell makes the name, because this JVM's locale may be unable to.
   */
  private String runAfter(String setUp) throws Exception {
    String script =
        "d=$PWD/$(printf 'caf\\303\\251'); mkdir $d; j=$1; shift; %s; exec \"$j\" $o \"$@\"";
    return new ChildJvm(folder, User.class)
        .env("CLU_DEVICE", null)
        .env("LC_ALL", "C")
        .env("CLU_CACHE_DIR", null)
        .env("XDG_CACHE_HOME", null)
        .option("-Dclu.cache=on")
        .under(List.of("sh", "-c", script.formatted(setUp), "sh"))
        .run()
        .succeeded();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "export CLU_CACHE_DIR=$d",
        "export XDG_CACHE_HOME=$d",
        "o=-Dclu.cache.dir=$d",
        "o=-Duser.home=$d"
      })
  void everythingWorksWithoutTheFolderAfterOneWarning(String setUp) throws Exception {
    assertThat(runAfter(setUp))
        .contains("chose a device: true", folder + "/caf", "LC_ALL=C.UTF-8")
        .containsOnlyOnce("binaries and profiles won't be kept")
        .doesNotContain("Exception");
    assertThat(folder.toFile().list()).filteredOn(name -> name.startsWith("caf")).hasSize(1);
  }

  @Test
  void theHomeFolderDoesNotMatterWhenTheCacheIsElsewhere() throws Exception {
    assertThat(runAfter("o=-Duser.home=$d; export XDG_CACHE_HOME=$PWD/caches"))
        .contains("chose a device: true")
        .doesNotContain("WARNING");
    assertThat(folder.resolve("caches/clu/profiles/w.xml")).exists();
  }
}
