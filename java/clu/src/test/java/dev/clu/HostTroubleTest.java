package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Trouble on the host that a driver crashes on, or that it doesn't explain. */
@EnabledOnOs(OS.LINUX)
class HostTroubleTest {
  @TempDir Path folder;

  private ChildJvm onPocl(Path cache) {
    assumeTrue(OnDevice.isOn(OnDevice.POCL), "this is about PoCL's own files");
    return new ChildJvm(folder, Saxpy.class).env("POCL_CACHE_DIR", cache);
  }

  private static List<Path> filesIn(Path cache, String name) throws IOException {
    try (var files = Files.walk(cache)) {
      return files.filter(file -> file.endsWith(name)).toList();
    }
  }

  @Test
  void aKernelRunsWithNoPath() throws Exception {
    ChildJvm child = new ChildJvm(folder, Saxpy.class).env("POCL_CACHE_DIR", folder.resolve("new"));
    assertThat(child.env("PATH", null).run().succeeded()).endsWith(Saxpy.RESULT);
  }

  @ParameterizedTest
  @CsvSource({"saxpy.so, 0", "saxpy.so, 3000", "program.bc, 0", "program.bc, 1000"})
  void aCutFileInTheDriversCacheIsMadeAgain(String name, int length) throws Exception {
    Path cache = folder.resolve("pocl");
    ChildJvm child = onPocl(cache).logging();
    child.run().succeeded();
    Path file = filesIn(cache, name).get(0);
    Files.write(file, Arrays.copyOf(Files.readAllBytes(file), length));
    Path stranger = Files.createFile(file.resolveSibling("notes.so"));

    assertThat(child.run().succeeded())
        .containsOnlyOnce("was cut short")
        .contains(file.toString())
        .endsWith(Saxpy.RESULT);
    assertThat(Files.size(file)).isGreaterThan(length);
    assertThat(stranger).exists();
  }

  @Test
  void aDriversCacheThatCannotBeMadeIsNamed() throws Exception {
    Path home = Files.createFile(folder.resolve("home"));
    ChildJvm child = onPocl(null).env("XDG_CACHE_HOME", null).env("HOME", home);
    assertThat(child.env("CLU_DEVICE", OnDevice.POCL).run().succeeded())
        .contains("PoCL can't write to its cache, " + home + "/.cache/pocl/", "POCL_CACHE_DIR")
        .doesNotContain("Install");
  }

  @ParameterizedTest
  @CsvSource({"size=40k, No space left", "ro, Read-only file system"})
  void aDriversCacheThatIsFullOrReadOnlyIsNamed(String options, String reason) throws Exception {
    Path mount = Files.createDirectory(folder.resolve("mount"));
    assertThat(onPocl(mount).under(MountsTest.mounting(mount, options)).run().succeeded())
        .contains("PoCL can't write to its cache, " + mount, reason);
  }

  @Test
  void aDriverThatDoesNotLoadIsNamedWithTheSystemsError() throws Exception {
    Path vendors = Files.createDirectory(folder.resolve("vendors"));
    Path library = Files.writeString(folder.resolve("libbroken.so"), "no library".repeat(100));
    Files.writeString(vendors.resolve("broken.icd"), library + "\n");
    ChildJvm child = new ChildJvm(folder, Saxpy.class).onlyFake("");
    assertThat(child.env("OCL_ICD_VENDORS", vendors + "/").run().succeeded())
        .contains(library + " is installed, but doesn't load", "invalid ELF header", "[-1001]")
        .doesNotContain("Install");
  }
}
