package dev.clu.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Projects that depend on CLU with the manual's own lines, and run a kernel. */
@Tag("release")
class BuildToolsTest {
  private static final String APPLICATION =
      "plugins { id 'application' }\napplication.mainClass = 'examples.VectorAdd'\n";

  /** Takes the manual's elements, and more of the Shade plugin's configuration. */
  private static final String POM =
      """
      <project>
        <modelVersion>4.0.0</modelVersion>
        <groupId>user</groupId><artifactId>app</artifactId><version>1</version>
        <properties><maven.compiler.release>17</maven.compiler.release></properties>
        %s
        <build><plugins>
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

  @TempDir Path folder;
  private Shell shell;

  @BeforeEach
  void writeTheProgram() throws IOException {
    shell = new Shell(folder);
    shell.write(
        "src/main/java/examples/VectorAdd.java", Files.readString(Project.example("VectorAdd")));
  }

  private String gradleRun(String settings, String build) throws Exception {
    shell.write("settings.gradle", settings);
    shell.write("build.gradle", APPLICATION + build);
    return shell.run(System.getProperty("gradle.command"), "--no-daemon", "--quiet", "run");
  }

  private String shadeAndRun(int status, String configuration) throws Exception {
    shell.write("pom.xml", POM.formatted(Manual.installing("xml", "<dependency>"), configuration));
    shell.run("mvn", "--batch-mode", "--quiet", "-Dmaven.repo.local=" + mavenCache, "package");
    return shell.runTo(
        status, "java", Shell.NATIVE_ACCESS, "-cp", "target/app-1.jar", "examples.VectorAdd");
  }

  @Test
  void gradleTakesItFromTheRepository() throws Exception {
    assertThat(gradleRun("", Manual.installing("groovy", "repositories")))
        .endsWith(Shell.VECTOR_SUM);
  }

  @Test
  void gradleTakesTheClothWithAllThatItNeeds() throws Exception {
    shell.write("src/main/java/examples/Banner.java", Files.readString(Project.example("Banner")));
    String build =
        Manual.installing("groovy", "repositories").replace("dev.clu:clu:", "dev.clu:cloth:");
    assertThat(gradleRun("", build + "\napplication.mainClass = 'examples.Banner'"))
        .endsWith(" cm");
  }

  @Test
  void gradleBuildsItFromGit() throws Exception {
    assertThat(
            gradleRun(
                Manual.installing("groovy", "sourceControl"),
                Manual.installing("groovy", "branch")))
        .endsWith(Shell.VECTOR_SUM);
  }

  @Test
  void mavenTakesItFromTheRepositoryIntoAMinimisedJar() throws Exception {
    assertThat(shadeAndRun(0, "<minimizeJar>true</minimizeJar>")).isEqualTo(Shell.VECTOR_SUM);
    assertThat(shell.run("jar", "tf", "target/app-1.jar"))
        .as("what only native code names")
        .contains("CLBuildException", "CLParameter", "dev/clu/internal/Log");
  }

  @Test
  void aRelocatedCopySaysWhatIsWrong() throws Exception {
    String relocation = "<pattern>dev.clu</pattern><shadedPattern>hidden.clu</shadedPattern>";
    assertThat(
            shadeAndRun(
                1, "<relocations><relocation>" + relocation + "</relocation></relocations>"))
        .contains("moved to hidden.clu", "don't relocate dev.clu");
  }
}
