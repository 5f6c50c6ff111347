package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's code compiles against the jar, and its links lead somewhere. */
class ManualTest {
  private static final String IMPORTS =
      "import dev.clu.*; import dev.clu.stream.*;"
          + " import java.nio.*; import java.time.*; import java.util.*;\n";

  private static final String CLOTH_IMPORTS =
      "import dev.clu.cloth.model.*; import dev.clu.cloth.simulation.*;\n";

  private static final String SPARK_IMPORTS =
      "import dev.clu.spark.*; import org.apache.spark.api.java.JavaRDD; import"
          + " org.apache.spark.sql.Dataset; import org.apache.spark.sql.Row;\n";

  /** What the fragments take for granted. */
  private static final String SURROUNDINGS =
      """
      class Surroundings {
        static class Blur {}
        CLU clu;
        CLCommandQueue queue;
        CLProgram program;
        CLKernel blur, step;
        CLRange range;
        CLBuffer<float[]> buffer, in, out;
        float[] input, output, origin, xs, ys, floats;
        float k;
        Cloth cloth;
        Collider ball;
        TriangleMesh capeMesh, bodyMesh;
        int[] values, links;
        JavaRDD<Float> prices;
        JavaRDD<float[]> arrays;
        Dataset<Row> table;
        int width, height, count;
        void show(float[] result) {}
        Duration timeMyBlur(CLU device) { return Duration.ZERO; }
      }
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void theReadmesExamplesPrintWhatTheirCommentsSay(int index) throws Exception {
    Shell shell = new Shell(folder);
    String example = Manual.code(Manual.page("README.md"), "java").get(index);
    Path source =
        shell.write(
            "First.java",
            IMPORTS + "class First { public static void main(String[] args) {\n" + example + "}}");
    List<String> promised = Manual.matches("println\\(.*\\); // (.+)", example);
    assertThat(promised).isNotEmpty();
    assertThat(shell.runSource(source).lines()).containsExactlyElementsOf(promised);
  }

  @Test
  void everyFragmentOfTheManualAndTheJavadocCompiles() throws Exception {
    List<String> fragments = new ArrayList<>();
    for (Path page : Manual.pages()) {
      fragments.addAll(Manual.code(page, "java"));
    }
    for (String module : List.of("clu", "cloth", "clu-spark")) {
      try (Stream<Path> sources =
          Files.walk(Project.ROOT.resolve("java/" + module + "/src/main/java"))) {
        for (Path source : sources.filter(Files::isRegularFile).toList()) {
          Manual.matches("(?s)<pre>\\{@code\n(.*?) \\* }</pre>", Files.readString(source))
              .forEach(code -> fragments.add(code.replaceAll("(?m)^ *\\*", "")));
        }
      }
    }
    assertThat(fragments).hasSizeGreaterThan(10);
    StringBuilder all =
        new StringBuilder(
            IMPORTS
                + CLOTH_IMPORTS
                + SPARK_IMPORTS
                + SURROUNDINGS
                + "class Fragments extends Surroundings {\n");
    for (int i = 0; i < fragments.size(); i++) {
      all.append("void fragment" + i + "() {\n" + fragments.get(i) + "}\n");
    }
    Shell shell = new Shell(folder);
    assertThat(
            shell.run(
                "javac",
                "-proc:none",
                "-cp",
                Project.BOTH_JARS + File.pathSeparator + System.getProperty("spark.classpath"),
                shell.write("Fragments.java", all + "}")))
        .isEmpty();
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    for (Path page : Manual.pages()) {
      for (String link : Manual.matches("]\\((?!https:)([^)]+)\\)", Files.readString(page))) {
        String[] parts = link.split("#");
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        assertThat(target).as("%s in %s", link, page).exists();
        if (parts.length > 1) {
          assertThat(anchors(target)).as("%s in %s", link, page).contains(parts[1]);
        }
      }
    }
  }

  private static Stream<String> anchors(Path page) throws IOException {
    return Manual.matches("(?m)^#+ (.*)", Files.readString(page)).stream()
        .map(
            heading ->
                heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'));
  }
}
