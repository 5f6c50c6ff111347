package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.internal.HostSystem;
import dev.clu.internal.PrivateFolders;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Getting the native library out of the jar, on machines that make it hard. */
class LoadingTest {
  @TempDir Path folder;

  /** Runs {@link Saxpy} from two class loaders at once. */
  static final class TwoLoaders {
    public static void main(String[] args) throws Exception {
      for (int i = 0; i < 2; i++) {
        var main = newLoader().loadClass("dev.clu.Saxpy").getMethod("main", String[].class);
        new Thread(new FutureTask<>(() -> main.invoke(null, (Object) args))).start();
      }
    }

    static URLClassLoader newLoader() throws IOException {
      List<URL> path = new ArrayList<>();
      for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
        path.add(Path.of(entry).toUri().toURL());
      }
      return new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
    }
  }

  /** Runs {@link Saxpy} from forty class loaders in turn, as a server that redeploys does. */
  static final class Redeployer {
    public static void main(String[] args) throws Exception {
      Set<ClassLoader> loaders = Collections.newSetFromMap(new WeakHashMap<>());
      for (int i = 0; i < 40; i++) {
        deploy(loaders);
      }
      OnDevice.collectUntil(loaders::isEmpty);
      assertThat(Thread.getAllStackTraces().keySet())
          .noneMatch(thread -> thread.getName().startsWith("clu-"));
    }

    static void deploy(Set<ClassLoader> loaders) throws Exception {
      try (URLClassLoader loader = TwoLoaders.newLoader()) {
        loaders.add(loader);
        var main = loader.loadClass("dev.clu.Saxpy").getMethod("main", String[].class);
        main.invoke(null, (Object) new String[0]);
      }
    }
  }

  private ChildJvm saxpy() {
    return new ChildJvm(folder, Saxpy.class);
  }

  @Test
  void eightJvmsAtOnceLeaveNothingBehind() throws Exception {
    Path temp = Files.createDirectory(folder.resolve("temp with spaces"));
    List<Process> children = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      children.add(saxpy().option("-Djava.io.tmpdir=" + temp).start(folder.resolve(i + ".log")));
    }
    for (int i = 0; i < 8; i++) {
      assertThat(ChildJvm.await(children.get(i), folder.resolve(i + ".log")).succeeded())
          .endsWith(Saxpy.RESULT);
    }
    assertThat(temp).isEmptyDirectory();
  }

  @Test
  void twoClassLoadersEachGetACopy() throws Exception {
    String output = new ChildJvm(folder, TwoLoaders.class).run().succeeded();
    assertThat(output.lines().filter(line -> line.endsWith(Saxpy.RESULT))).as(output).hasSize(2);
  }

  @Test
  void aClassLoaderThatClosedEverythingIsUnloadedWithItsThreads() throws Exception {
    String output = new ChildJvm(folder, Redeployer.class).run().succeeded();
    assertThat(output.lines().filter(line -> line.endsWith(Saxpy.RESULT))).as(output).hasSize(40);
  }

  @Test
  void anUnusableTempFolderFallsBackToTheCache() throws Exception {
    Path notAFolder = Files.createFile(folder.resolve("file"));
    assertThat(saxpy().option("-Djava.io.tmpdir=" + notAFolder).run().succeeded())
        .endsWith(Saxpy.RESULT);
    assertThat(Files.getPosixFilePermissions(folder.resolve("cache")))
        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void foldersThatOthersCanWriteAreRefusedAndEachAttemptIsListed() throws Exception {
    Path open = Files.createDirectory(folder.resolve("open"));
    Files.setPosixFilePermissions(open, PosixFilePermissions.fromString("rwxrwxrwx"));
    String output =
        saxpy()
            .option("-Djava.io.tmpdir=" + open)
            .env("CLU_CACHE_DIR", open.resolve("cache"))
            .run()
            .succeeded();
    assertThat(output)
        .contains(
            "available false",
            "CLUnavailableException",
            open + ": ",
            open.resolve("cache") + ": ",
            "another user can write to");
  }

  @Test
  void aFolderThatAnotherGroupCanWriteIsRefused() throws Exception {
    Path shared = Files.createDirectory(folder.resolve("shared"));
    Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxrwx---"));
    assumeTrue(
        catchThrowable(() -> Files.setAttribute(shared, "unix:gid", 4242)) == null, "needs root");
    assertThatThrownBy(() -> PrivateFolders.createParent(shared))
        .hasMessageStartingWith("another user can write to");
  }

  @Test
  void aTempFolderMayHaveAnyLetters() throws Exception {
    List<String> shell =
        List.of(
            "sh",
            "-c",
            "d=$(printf 't\\303\\251mp'); mkdir $d; j=$1; shift; \"$j\" -Djava.io.tmpdir=$d \"$@\""
                + " && rmdir $d",
            "sh");
    for (String locale : List.of("C", "C.UTF-8")) {
      assertThat(saxpy().under(shell).env("LC_ALL", locale).run().succeeded())
          .endsWith(Saxpy.RESULT);
    }
  }

  @Test
  void anUnsupportedSystemNamesBothSides() throws Exception {
    assertThat(saxpy().option("-Dos.arch=sparc").run().succeeded())
        .contains(
            "available false",
            "libraries for " + HostSystem.platform(),
            "this system is " + HostSystem.os() + "-sparc");
  }

  @Test
  void aChosenLibraryIsUsedAndItsVersionChecked() throws Exception {
    String name = System.mapLibraryName("clu_jni");
    try (var in = CLU.class.getResourceAsStream("native/" + HostSystem.platform() + "/" + name)) {
      Files.copy(in, folder.resolve(name));
    }
    assertThat(saxpy().env("CLU_LIBRARY_PATH", folder).option("-Dos.arch=sparc").run().succeeded())
        .endsWith(Saxpy.RESULT);

    Path other = Files.createDirectories(folder.resolve("other/dev/clu"));
    Files.writeString(other.resolve("build.properties"), "version=99.0\n");
    String classPath =
        folder.resolve("other") + File.pathSeparator + System.getProperty("java.class.path");
    assertThat(saxpy().env("CLU_LIBRARY_PATH", folder).option("-cp", classPath).run().succeeded())
        .containsPattern(
            "the jar is CLU 99.0, but the native library that was loaded is version \\d");
  }

  @Test
  void aMissingChosenLibraryIsNamed() throws Exception {
    assertThat(saxpy().option("-Dclu.library.path=nowhere.so").run().succeeded())
        .contains("available false", "clu.library.path is nowhere.so");
  }
}
