package dev.clu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.clu.CLDevice;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code clu select}. */
class SelectTest {
  @TempDir Path folder;

  @Test
  void itMeasuresOnceUnlessForced() throws Exception {
    Path profile = folder.resolve("p.xml");
    Run first = Run.cluProcess(folder, "select", "--profile", profile.toString());
    assertThat(first.err()).isEmpty();
    assertThat(first.out()).contains(" ms  native CPU", " ms  " + CLDevice.find("cpu"), "Chosen: ");
    String stored = Files.readString(profile);

    JsonObject json =
        JsonParser.parseString(
                Run.cluProcess(folder, "select", "--json", "--profile", profile.toString()).out())
            .getAsJsonObject();
    assertThat(first.out()).contains("Chosen: " + CLDevice.find(json.get("device").getAsString()));
    assertThat(json.getAsJsonArray("ranking").asList())
        .map(entry -> entry.getAsJsonObject().get("microseconds").getAsDouble())
        .isSorted()
        .hasSizeGreaterThan(1);
    assertThat(profile).hasContent(stored);

    Run.cluProcess(folder, "select", "--force", "--profile", profile.toString());
    assertThat(profile).content().isNotEqualTo(stored);
  }

  @Test
  void aProfileThatCannotBeWrittenFailsTheCommandAfterTheRanking() throws Exception {
    Path profile = Files.createFile(folder.resolve("file")).resolve("p.xml");
    Run run = Run.cluProcess(folder, "select", "--profile", profile.toString());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("Chosen: ");
    assertThat(run.err()).contains("can't write " + profile).hasLineCount(1);
  }

  @Test
  void aFileThatCannotBeBackedUpIsLeftAlone() throws Exception {
    // A name has at most 255 bytes, so this one has no room for another ending.
    Path profile = Files.writeString(folder.resolve("p".repeat(253)), "precious");
    Run run = Run.cluProcess(folder, "select", "--profile", profile.toString());
    assertThat(profile).hasContent("precious");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("can't make a backup of " + profile);
  }

  @Test
  void withNoDriverItRanksTheHostAndSaysWhatToInstall() throws Exception {
    Run run =
        Run.cluWithoutDrivers(folder, "select", "--profile", folder.resolve("p.xml").toString());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("native CPU").doesNotContain("Chosen");
    assertThat(run.err()).contains("Install").hasLineCount(1);
  }
}
