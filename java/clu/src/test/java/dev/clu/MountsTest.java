package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Folders that are full, read-only or noexec: real mounts, in a namespace of the child's own. */
class MountsTest {
  @TempDir Path folder;

  private ChildJvm withMount(String options) throws Exception {
    Path mount = Files.createDirectory(folder.resolve("mount"));
    return new ChildJvm(folder, Saxpy.class).under(mounting(mount, options));
  }

  /** Returns a command that runs its further arguments with a new file system at {@code mount}. */
  static List<String> mounting(Path mount, String options) throws Exception {
    List<String> wrapper =
        List.of(
            "unshare",
            "-rm",
            "sh",
            "-c",
            "mount -t tmpfs -o mode=700," + options + " none \"$0\" && exec \"$@\"",
            mount.toString());
    List<String> probe =
        Stream.concat(Stream.of("env"), Stream.concat(wrapper.stream(), Stream.of("true")))
            .toList();
    assumeTrue(new ProcessBuilder(probe).start().waitFor() == 0, "needs user namespaces");
    return wrapper;
  }

  @ParameterizedTest
  @ValueSource(strings = {"noexec", "ro", "size=4k"})
  void theLibraryLoadsDespiteSuchATempFolder(String options) throws Exception {
    assertThat(
            withMount(options)
                .option("-Djava.io.tmpdir=" + folder.resolve("mount"))
                .run()
                .succeeded())
        .endsWith(Saxpy.RESULT);
    assertThat(folder.resolve("cache")).as("the folder that it fell back to").isDirectory();
  }

  @ParameterizedTest
  @CsvSource({"ro, Read-only file system", "nr_inodes=2, No space left"})
  void aBuildSucceedsDespiteSuchACache(String options, String reason) throws Exception {
    assertThat(
            withMount(options)
                .logging()
                .option("-Dclu.cache=on")
                .env("CLU_CACHE_DIR", folder.resolve("mount"))
                .run()
                .succeeded())
        .contains("can't keep a binary", reason, Saxpy.RESULT);
  }
}
