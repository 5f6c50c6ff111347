package dev.clu.cloth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs {@code cloth} as a user would. */
class CommandTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "silk                       | there is no scene 'silk'; give a .toml file, or one of ball,",
        "--size 1                   | '1' is not a whole number from 2 to 8192",
        "--size 8193                | '8193' is not a whole number from 2 to 8192",
        "bench --size big           | 'big' is not a whole number from 2 to 8192",
        "--size 64 bench            | 'bench' must come first",
        "--frames -1                | --frames must be 0 or more",
        "--colour red               | Unknown option: '--colour'",
        "--export out.abc           | ends in .pc2 or .obj or .png or .gif",
        "shirt.obj                  | a mesh goes after --mesh",
        "absent.toml                | can't read absent.toml: there is no such file",
        "--mesh a.obj --size 9      | it takes no --size",
        "--screenshot out.jpg       | --screenshot needs a file whose name ends in .png",
        "--export absent/out.pc2    | there is no folder",
        "--headless --device abacus | abacus",
        "bench --device abacus      | abacus"
      })
  void aMistakeGetsOneMessageAndNoStackTrace(String args, String message) {
    Outcome outcome = Outcome.of((Object[]) args.split(" "));
    assertThat(outcome.status()).isNotZero();
    assertThat(outcome.out()).isEmpty();
    assertThat(outcome.err())
        .startsWith("cloth: ")
        .contains(message)
        .doesNotContain("Exception", "\tat ");
  }

  @Test
  void aMistakeLeavesAnExistingExportAlone(@TempDir Path folder) throws IOException {
    Path cache = Files.writeString(folder.resolve("kept.pc2"), "precious");
    Path notAFile = Files.createDirectory(folder.resolve("folder.png"));
    assertThat(Outcome.of("--export", cache.toString(), "--device", "abacus").status())
        .isEqualTo(1);
    assertThat(Outcome.of("--export", cache.toString(), "--screenshot", notAFile.toString()).err())
        .contains("it is a folder");
    assertThat(cache).hasContent("precious");
  }

  @Test
  void helpNamesEveryOption() {
    Outcome help = Outcome.of("--help");
    assertThat(help.status()).isZero();
    assertThat(help.out())
        .contains("SCENE", "--mesh", "--size", "--frames", "--headless", "--export", "--screenshot")
        .contains("--device", "bench");
    assertThat(Outcome.of("bench", "--help").out()).contains("--size", "--device", "--json");
  }

  @Test
  void benchPrintsJsonWhateverTheLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
    try {
      assertThat(Outcome.of("bench", "--size", "24", "--json").out().strip())
          .matches(
              "\\{\"device\": \".+\", \"size\": 24, \"particleStepsPerSecond\": [1-9]\\d+,"
                  + " \"plainParticleStepsPerSecond\": [1-9]\\d+, \"copyBytesPerSecond\":"
                  + " [1-9]\\d+(, \"javaParticleStepsPerSecond\": [1-9]\\d+)?}");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void benchPrintsARowWithBothSpeedsAndTheirRatio() {
    List<String> lines = Outcome.of("bench", "--size", "24").out().lines().toList();
    assertThat(lines).hasSize(3);
    double[] row =
        Pattern.compile(" +")
            .splitAsStream(lines.get(2).strip())
            .mapToDouble(Double::parseDouble)
            .toArray();
    assertThat(row[0]).isEqualTo(24);
    assertThat(row[3]).isCloseTo(row[1] / row[2], within(0.05 + 0.01 * row[3]));
  }

  @Test
  @Timeout(120)
  void withNoDisplayAndNoArgumentsItWritesAPicture(@TempDir Path folder) throws Exception {
    String out =
        Child.output(
            Child.start(
                folder,
                Child.command(Main.class, "-Djava.awt.headless=true", "-Duser.language=de")),
            0);
    Path picture = folder.toRealPath().resolve("cloth.png");
    assertThat(out).contains("Wrote " + picture).containsPattern("\\d\\.\\d\\d x real time");
    ByteBuffer png = ByteBuffer.wrap(Files.readAllBytes(picture));
    assertThat(List.of(png.getInt(16), png.getInt(20))).containsExactly(1200, 840);
    assertThat(png.capacity()).as("more than a blank picture takes").isGreaterThan(200_000);
  }
}
