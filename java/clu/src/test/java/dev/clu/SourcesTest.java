package dev.clu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.internal.Resources;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding sources and their headers, and reporting errors in them. */
class SourcesTest extends OnDevice {
  private static final String KERNEL = "kernel void answer(global int* out) { *out = ANSWER; }";

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private int answerOf(Path file) {
    return answerOf(clu.createKernel(file.toString(), "answer"));
  }

  @Test
  void headersAreFoundBesideTheFileThatIncludesThem() throws IOException {
    write("my kernels/lib/a.h", "#include \"../b.h\"\n#define ANSWER (B + 1)");
    write("my kernels/b.h", "#define B 6");
    assertThat(answerOf(write("my kernels/k.cl", "#include \"lib/a.h\"\n" + KERNEL))).isEqualTo(7);
  }

  @Test
  void aResourceIsFoundFromTheRootOrBesideItsClass() {
    assertThat(answerOf(clu.createKernel("dev/clu/sample/answer.cl", "answer"))).isEqualTo(42);
    assertThat(answerOf(clu.createKernel("sample/answer.cl", "answer"))).isEqualTo(42);
    CLSource source = CLSource.resource(getClass(), "/dev/clu/sample/answer.cl");
    assertThat(answerOf(clu.createProgram(source).build().createKernel("answer"))).isEqualTo(42);
  }

  @Test
  void aJarOfTheContextLoaderIsSearchedWithItsHeaders() throws IOException {
    Path jar = folder.resolve("a plug-in.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("cl/k.cl"));
      zip.write(("#include \"my header.h\"\n" + KERNEL).getBytes(UTF_8));
      zip.putNextEntry(new ZipEntry("cl/my header.h"));
      zip.write("#define ANSWER 5".getBytes(UTF_8));
    }
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {jar.toUri().toURL()})) {
      Thread.currentThread().setContextClassLoader(loader);
      assertThat(answerOf(clu.createKernel("cl/k.cl", "answer"))).isEqualTo(5);
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }

  @Test
  void aNamedModulesResourceIsReadWithoutItsClassLoader() throws IOException {
    Path jar = folder.resolve("plugin.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("app/k.cl"));
      zip.write(KERNEL.getBytes(UTF_8));
    }
    ModuleLayer boot = ModuleLayer.boot();
    var modules =
        boot.configuration().resolve(ModuleFinder.of(jar), ModuleFinder.of(), List.of("plugin"));
    Module plugin =
        boot.defineModulesWithOneLoader(modules, null).findModule("plugin").orElseThrow();
    assertThat(new Resources(plugin, null).read("app/k.cl")).isEqualTo(KERNEL.getBytes(UTF_8));
  }

  @Test
  void includeFoldersMayHaveSpacesAndMacrosMayNameHeaders() throws IOException {
    Path header = write("my headers/h.h", "#define ANSWER N");
    CLProgram program = clu.createProgram(CLSource.of("k", "#include <h.h>\n" + KERNEL));
    assertThat(
            answerOf(
                program.build("-D N=3 -I \"" + header.getParent() + "\"").createKernel("answer")))
        .isEqualTo(3);

    Path plain = write("plain/h.h", "#define ANSWER 4");
    program =
        clu.createProgram(CLSource.of("k", "#define HEADER \"h.h\"\n#include HEADER\n" + KERNEL));
    assertThat(answerOf(program.build("-I " + plain.getParent()).createKernel("answer")))
        .isEqualTo(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "#define H \"a.h\"",
        "#define QUOTED(name) #name\n#define H QUOTED(a.h)",
        "#if 0\n#define H \"gone.h\"\n#else\n#define H \"a.h\"\n#endif"
      })
  void aHeaderNamedByAMacroIsFoundBesideTheFileOrInAnyFolder(String definition) throws IOException {
    Path header = write("my headers/a.h", "#define ANSWER 6\ntypedef int count;");
    String text = definition + "\n#include H\n" + KERNEL + "kernel void typed(count n) {}";
    assertThat(answerOf(write("my headers/k.cl", text))).isEqualTo(6);

    CLProgram program = clu.createProgram(CLSource.of("k", text));
    program.build("-I \"" + header.getParent() + "\"");
    assertThat(answerOf(program.createKernel("answer"))).isEqualTo(6);
    assertThatThrownBy(() -> program.createKernel("typed").setArg(0, 0.5f))
        .hasMessageContaining("'n' is count, but got Float");
  }

  @Test
  void cyclesWithGuardsAndUnreachedMissingHeadersBuild() throws IOException {
    write("a.h", "#ifndef A\n#define A\n#include \"b.h\"\nint a(void) { return 1; }\n#endif");
    write("b.h", "#pragma once\n#include \"a.h\"\n#include \"b.h\"\nint b(void) { return 10; }");
    String main =
        "#if 0\n#include \"missing.h\"\n#include \"b.h\"\n#endif\n#if 1\n#include \"b.h\"\n#endif\n"
            + "#include \"a.h\"\n#include \"b.h\"\n#define ANSWER a() + b()\n";
    assertThat(answerOf(write("k.cl", main + KERNEL))).isEqualTo(11);
  }

  @Test
  void aHeaderWithoutAGuardIsIncludedEachTime() throws IOException {
    write("plus.h", "+ 1");
    assertThat(
            answerOf(
                write(
                    "k.cl",
                    "kernel void answer(global int* out) { *out = 0\n"
                        + "#include \"plus.h\"\n"
                        + "#include \"plus.h\"\n"
                        + "; }")))
        .isEqualTo(2);
  }

  @Test
  void anEditedHeaderGivesTheNewCode() throws IOException {
    Path file = write("k.cl", "#include \"h.h\"\n" + KERNEL);
    write("h.h", "#define ANSWER 1");
    CLKernel old = clu.createKernel(file.toString(), "answer");
    write("h.h", "#define ANSWER 2");
    assertThat(answerOf(file)).isEqualTo(2);
    assertThat(answerOf(old)).isEqualTo(1);
  }

  @Test
  void sourcesBuildAsEditorsSaveThem() throws IOException {
    List<Function<String, byte[]>> editors =
        List.of(
            text -> ("\ufeff" + text).replace("\n", "\r\n").getBytes(UTF_8),
            text -> ("\ufeff" + text).getBytes(UTF_16LE),
            text -> text.getBytes(UTF_16),
            text -> text.replace('\n', '\r').getBytes(ISO_8859_1));
    for (Function<String, byte[]> editor : editors) {
      Files.write(folder.resolve("h.h"), editor.apply("// Größe 大小\n#define ANSWER \\\n 8 // end"));
      Path file =
          Files.write(folder.resolve("k.cl"), editor.apply("#include \"h.h\"\n/* é */ " + KERNEL));
      assertThat(answerOf(file)).isEqualTo(8);
    }
  }

  @Test
  void anErrorLeadsWithTheUsersFileLineAndText() throws IOException {
    Path header = write("my dir/h.h", "// one\r\nint f(void) { return oops; }\r\n");
    Path file = write("my dir/k.cl", "#include \"h.h\"\n");
    assertThatThrownBy(() -> answerOf(file))
        .isInstanceOfSatisfying(
            CLBuildException.class,
            e -> {
              assertThat(e.getMessage())
                  .startsWith(header + ":2:22: error: ")
                  .contains("'oops'", "\nint f(void) { return oops; }\n" + " ".repeat(21) + "^");
              assertThat(e.getLog()).contains(clu.getDevice().getName(), "oops");
              assertThat(e.getCode()).isEqualTo(-11);
            });
  }

  @Test
  void linesAreCountedRightAfterASkippedInclude() throws IOException {
    write("h.h", "\n\n\n\n\n\n\n");
    Path file = write("k.cl", "#ifdef NO\n#include \"h.h\"\n#endif\nint f(void) { return oops; }");
    assertThatThrownBy(() -> answerOf(file)).hasMessageStartingWith(file + ":4:22: error: ");
  }

  @Test
  void aMissingOrEndlessHeaderIsAnErrorAtItsLine() throws IOException {
    Path file = write("k.cl", "\n#include \"gone.h\"\n");
    assertThatThrownBy(() -> answerOf(file))
        .isInstanceOf(CLBuildException.class)
        .hasMessageStartingWith(file + ":2:")
        .hasMessageContaining("can't find gone.h; tried " + folder.resolve("gone.h"));
    Path endless = write("self.cl", "#include \"self.cl\"\n");
    assertThatThrownBy(() -> answerOf(endless))
        .isInstanceOf(CLBuildException.class)
        .hasMessageContaining("give it an include guard");
  }

  @Test
  void aMissingFileOrKernelSaysWhatThereIs() {
    assertThatThrownBy(() -> clu.createKernel("gone.cl", "k"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll(
            Path.of("gone.cl").toAbsolutePath().toString(),
            "no resource gone.cl or dev/clu/gone.cl");
    assertThatThrownBy(() -> clu.createProgram(CLSource.file(folder)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("can't read " + folder);
    assertThatThrownBy(() -> clu.createKernelFromString(SAXPY, "saxpy.cl", "saxpi"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("saxpy.cl has no kernel 'saxpi'; it has saxpy");
    assertThatThrownBy(() -> clu.createKernelFromString("", "empty.cl", "k"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("it has none");
    assertThatThrownBy(() -> clu.createKernelFromString("void k(void) {}", "plain.cl", "k"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("is the word 'kernel' missing?");
  }

  @Test
  void random123GivesPhiloxsKnownAnswers() throws IOException {
    Path include = Path.of(System.getenv().getOrDefault("CLU_TEST_TOOLS", "/usr"), "include");
    assumeTrue(
        System.getenv("CI") != null || Files.isDirectory(include.resolve("Random123")),
        "Random123 is not installed");
    Files.createSymbolicLink(folder.resolve("Random123"), include.resolve("Random123"));
    Path file =
        write(
            "philox.cl",
            """
            #include <Random123/philox.h>
            kernel void philox(uint word, global uint* out) {
              philox4x32_ctr_t counter = {{word, word, word, word}};
              philox4x32_key_t key = {{word, word}};
              philox4x32_ctr_t result = philox4x32(counter, key);
              for (int i = 0; i < 4; i++) out[i] = result.v[i];
            }
            """);
    CLKernel philox = clu.createKernel(file.toString(), "philox");
    CLBuffer<int[]> out = clu.createMem(CLType.INT, 4);
    queue.launch(philox, ONE, 0, out);
    assertThat(out.read()).containsExactly(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8);
    queue.launch(philox, ONE, -1, out);
    assertThat(out.read()).containsExactly(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd);
  }
}
