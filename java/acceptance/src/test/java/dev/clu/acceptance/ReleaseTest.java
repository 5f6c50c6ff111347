package dev.clu.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.CLU;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Modifier;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code publish} wrote. It reads the native libraries with the cross toolchain's LLVM. */
@Tag("release")
class ReleaseTest {
  /** What every installation of these systems has. */
  private static final String SYSTEM_LIBRARY =
      "(libc|libdl|libpthread|ld-linux-x86-64)\\.so\\.\\d"
          + "|/usr/lib/lib(System\\.B|charset\\.1|iconv\\.2)\\.dylib"
          + "|(?i)(kernel32|ntdll|userenv|ws2_32|dbghelp|bcryptprimitives|api-ms-win-[\\w-]+)\\.dll";

  @TempDir Path folder;

  private Path unpack(String ending, String entry) throws IOException {
    try (FileSystem jar = FileSystems.newFileSystem(Project.published(ending))) {
      Path file = jar.getPath(entry);
      return Files.copy(
          file, folder.resolve(file.getFileName().toString()), StandardCopyOption.REPLACE_EXISTING);
    }
  }

  private String llvm(String tool, Object... args) throws Exception {
    Shell shell = new Shell(folder);
    Path rustc =
        Stream.of(System.getenv("CLU_CROSS_PATH").split(File.pathSeparator))
            .map(bin -> Path.of(bin, "rustc"))
            .filter(Files::exists)
            .findFirst()
            .orElseThrow();
    Path bin = Path.of(shell.run(rustc, "--print", "target-libdir")).resolveSibling("bin");
    return shell.run(bin.resolve("llvm-" + tool), args);
  }

  /** Returns the JNI name of each native method in the library. */
  private static Set<String> nativeMethods() throws Exception {
    Set<String> names = new TreeSet<>();
    try (FileSystem jar = FileSystems.newFileSystem(Project.published(".jar"));
        Stream<Path> files = Files.walk(jar.getPath("dev/clu"))) {
      for (String type : Manual.matches("dev/clu/([\\w/]+)\\.class", files.toList().toString())) {
        if (type.startsWith("CLSegments")) {
          // It has no native methods, and Java 17 can't reflect on it.
          continue;
        }
        Stream.of(
                Class.forName(
                        "dev.clu." + type.replace('/', '.'), false, CLU.class.getClassLoader())
                    .getDeclaredMethods())
            .filter(method -> Modifier.isNative(method.getModifiers()))
            .forEach(
                method ->
                    names.add("Java_dev_clu_" + type.replace('/', '_') + "_" + method.getName()));
      }
    }
    return names;
  }

  @ParameterizedTest
  @CsvSource({
    "linux-x86_64/libclu_jni.so, elf64-x86-64",
    "linux-aarch64/libclu_jni.so, elf64-littleaarch64",
    "macos-x86_64/libclu_jni.dylib, Mach-O 64-bit x86-64",
    "macos-aarch64/libclu_jni.dylib, Mach-O arm64",
    "windows-x86_64/clu_jni.dll, COFF-x86-64"
  })
  void aLibraryHasItsFormatEveryNativeMethodAndOnlySystemDependencies(String name, String format)
      throws Exception {
    Path library = unpack(".jar", "dev/clu/native/" + name);
    String header = llvm("readobj", "--needed-libs", library);
    assertThat(header).contains("Format: " + format);
    assertThat(Manual.matches("(?m)^  (.+)$", header))
        .filteredOn(needed -> !needed.endsWith("/libclu_jni.dylib")) // A dylib lists its own name.
        .isNotEmpty()
        .allMatch(needed -> needed.matches(SYSTEM_LIBRARY));

    String exports =
        name.endsWith(".dll")
            ? llvm("readobj", "--coff-exports", library)
            : llvm(
                "nm",
                "--defined-only",
                name.endsWith(".so") ? "--dynamic" : "--extern-only",
                library);
    assertThat(Manual.matches("(Java_\\w+)", exports)).hasSameElementsAs(nativeMethods());
    assertThat(exports).doesNotContain("clu_core");
  }

  @ParameterizedTest
  @ValueSource(strings = {"x86_64", "aarch64"})
  void linuxNeedsGlibc217AndNeverUnloadsIt(String processor) throws Exception {
    Path library = unpack(".jar", "dev/clu/native/linux-" + processor + "/libclu_jni.so");
    String dynamic = llvm("readobj", "--version-info", "--dynamic-table", library);
    assertThat(Manual.matches("GLIBC_2\\.(\\d+)", dynamic))
        .isNotEmpty()
        .allMatch(minor -> Integer.parseInt(minor) <= 17);
    assertThat(dynamic).contains("NODELETE");
  }

  @ParameterizedTest
  @CsvSource({"x86_64, LC_DYLD_INFO", "aarch64, LC_CODE_SIGNATURE"})
  void macosNeedsVersion11AndOnArmASignature(String processor, String command) throws Exception {
    Path library = unpack(".jar", "dev/clu/native/macos-" + processor + "/libclu_jni.dylib");
    assertThat(llvm("objdump", "--private-headers", library)).contains("minos 11.0", command);
  }

  @Test
  void itComesWithItsSourceJavadocAndLicences() throws IOException {
    assertThat(unpack(".jar", "META-INF/LICENSE"))
        .hasSameTextualContentAs(Project.ROOT.resolve("LICENSE"));
    assertThat(unpack(".jar", "META-INF/THIRD-PARTY-NOTICES.txt"))
        .content(UTF_8)
        .contains("\njni-toolbox ", "\ncl3 ", "\nwindows-sys ", "Apache License")
        .doesNotContain("\nproptest ");
    assertThat(unpack("-sources.jar", "dev/clu/CLU.java")).isNotEmptyFile();
    assertThat(unpack("-sources.jar", "native/rust/core/src/lib.rs")).isNotEmptyFile();
    assertThat(unpack("-javadoc.jar", "dev.clu/dev/clu/CLU.html")).isNotEmptyFile();
    assertThat(Project.published(".pom"))
        .content()
        .contains("GPL-3.0-only", "<description>")
        .doesNotContain("<dependency>");
  }
}
