package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Projects that depend on each artifact with the manual's own lines, and run its example. */
@Tag("release")
class BuildToolsTest {
  /** What is published, with its example and the last line that the example prints. */
  enum Artifact {
    CLU("clu", Project.example("VectorAdd"), Pattern.quote(Shell.VECTOR_SUM)),
    CLOTH("cloth", Project.example("Banner"), "2[01] cm"),
    SPARK(
        "clu-spark",
        Project.ROOT.resolve("java/clu-spark/src/example/java/examples/SparkOptions.java"),
        "strike 115: +4\\.4\\d");

    final String id;
    final Path example;
    final String lastLine;

    Artifact(String id, Path example, String lastLine) {
      this.id = id;
      this.example = example;
      this.lastLine = lastLine;
    }

    String mainClass() {
      return "examples." + example.getFileName().toString().replace(".java", "");
    }

    /** Returns a block of the manual, with this artifact in the place of the core. */
    String inPlaceOfCore(String block) {
      return block
          .replaceAll("dev.clu:clu(?=[:'])", "dev.clu:" + id)
          .replace("<artifactId>clu<", "<artifactId>" + id + "<");
    }

    void assertRan(String output) {
      assertThat(output.lines()).as(output).anyMatch(line -> line.matches(lastLine));
    }
  }

  private static final String SPARK = System.getProperty("spark.coordinates");

  /** What Spark's own scripts would pass, for a job in one process. */
  private static final String SPARK_OPTIONS =
      """
      -Dspark.master=local[2] -Dspark.ui.enabled=false -Dspark.driver.host=127.0.0.1
      --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
      """;

  /**
   * Takes the manual's elements, the folder of the source, and more of the Shade plugin's
   * configuration.
   */
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>user</groupId><artifactId>app</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        %s
        <build><sourceDirectory>%s</sourceDirectory><plugins>
          <plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
          <plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
          <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
          <plugin><artifactId>maven-jar-plugin</artifactId><version>3.4.2</version></plugin>
          <plugin><artifactId>maven-shade-plugin</artifactId><version>3.6.0</version>
            <executions><execution><goals><goal>shade</goal></goals></execution></executions>
            <configuration>%s</configuration>
          </plugin>
        </plugins></build>
      </project>
      """;

  /** Maven's own would keep an earlier build of this version. */
  @TempDir static Path mavenCache;

  /** Gradle keeps its clone here, so that the native library is built only once. */
  @TempDir static Path gitProject;

  @TempDir Path folder;

  /** Returns a terminal in a project whose only source is the artifact's example. */
  private static Shell projectOf(Artifact artifact, Path folder) throws IOException {
    Shell shell = new Shell(folder);
    shell.write(
        artifact.id + "/examples/" + artifact.example.getFileName(),
        Files.readString(artifact.example));
    shell.write("spark-options", SPARK_OPTIONS);
    return shell;
  }

  private static void gradleRun(Artifact artifact, Path folder, String settings, String lines)
      throws Exception {
    Shell shell = projectOf(artifact, folder);
    shell.write("settings.gradle", settings);
    shell.write(
        "build.gradle",
        """
        plugins { id 'application' }
        sourceSets.main.java.srcDirs = ['%s']
        application.mainClass = '%s'
        %s
        """
                .formatted(artifact.id, artifact.mainClass(), artifact.inPlaceOfCore(lines))
            + (artifact != Artifact.SPARK
                ? ""
                : """
                repositories { mavenCentral() }
                dependencies { implementation '%s' }
                run.jvmArgs '@spark-options'
                """
                    .formatted(SPARK)));
    artifact.assertRan(
        shell.run(System.getProperty("gradle.command"), "--no-daemon", "--quiet", "run"));
  }

  private String shadeAndRun(Artifact artifact, int status, String configuration) throws Exception {
    Shell shell = projectOf(artifact, folder);
    String lines = artifact.inPlaceOfCore(Manual.installing("xml", "<dependency>"));
    String classPath = "target/app-1.jar";
    if (artifact == Artifact.SPARK) {
      String provided =
          "<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>"
                  .formatted((Object[]) SPARK.split(":"))
              + "<scope>provided</scope></dependency>";
      lines = lines.replace("</dependencies>", provided + "</dependencies>");
      classPath += File.pathSeparator + System.getProperty("spark.jars");
    }
    shell.write("pom.xml", POM.formatted(lines, artifact.id, configuration));
    shell.run("mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=" + mavenCache, "package");
    return shell.runTo(
        status,
        "java",
        Shell.NATIVE_ACCESS,
        "@spark-options",
        "-cp",
        classPath,
        artifact.mainClass());
  }

  @ParameterizedTest
  @EnumSource
  void gradleTakesItFromTheRepository(Artifact artifact) throws Exception {
    gradleRun(artifact, folder, "", Manual.installing("groovy", "repositories"));
  }

  @ParameterizedTest
  @EnumSource
  void gradleBuildsItFromGit(Artifact artifact) throws Exception {
    gradleRun(
        artifact,
        gitProject,
        Manual.installing("groovy", "sourceControl"),
        Manual.installing("groovy", "branch"));
  }

  @ParameterizedTest
  @EnumSource
  void mavenTakesItFromTheRepositoryIntoAMinimisedJar(Artifact artifact) throws Exception {
    artifact.assertRan(shadeAndRun(artifact, 0, "<minimizeJar>true</minimizeJar>"));
    assertThat(new Shell(folder).run("jar", "tf", "target/app-1.jar"))
        .as("what only native code names")
        .contains("CLBuildException", "CLParameter", "dev/clu/internal/Log");
  }

  @Test
  void aRelocatedCopySaysWhatIsWrong() throws Exception {
    String relocation = "<pattern>dev.clu</pattern><shadedPattern>hidden.clu</shadedPattern>";
    assertThat(
            shadeAndRun(
                Artifact.CLU,
                1,
                "<relocations><relocation>" + relocation + "</relocation></relocations>"))
        .contains("moved to hidden.clu", "don't relocate dev.clu");
  }
}
