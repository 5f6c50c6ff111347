package dev.clu.cloth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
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
  private record Outcome(int status, String out, String err) {}

  private static Outcome cloth(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine().setOut(new PrintWriter(out)).setErr(new PrintWriter(err)).execute(args);
    return new Outcome(status, out.toString(), err.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "silk                       | there is no scene 'silk'; the scenes are [ball, hang, drape]",
        "--size 1                   | '1' is not a whole number from 2 to 4096",
        "--size 4097                | '4097' is not a whole number from 2 to 4096",
        "bench --size big           | 'big' is not a whole number from 2 to 4096",
        "--size 64 bench            | 'bench' must come first",
        "--frames -1                | --frames must be 0 or more",
        "--colour red               | Unknown option: '--colour'",
        "--export out.obj           | --export needs a file whose name ends in .pc2",
        "--screenshot out.jpg       | --screenshot needs a file whose name ends in .png",
        "--export absent/out.pc2    | there is no folder",
        "--headless --device abacus | abacus",
        "bench --device abacus      | abacus"
      })
  void aMistakeGetsOneMessageAndNoStackTrace(String args, String message) {
    Outcome outcome = cloth(args.split(" "));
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
    assertThat(cloth("--export", cache.toString(), "--device", "abacus").status()).isEqualTo(1);
    assertThat(cloth("--export", cache.toString(), "--screenshot", notAFile.toString()).err())
        .contains("it is a folder");
    assertThat(cache).hasContent("precious");
  }

  @Test
  void helpNamesEveryOption() {
    Outcome help = cloth("--help");
    assertThat(help.status()).isZero();
    assertThat(help.out())
        .contains("SCENE", "--size", "--frames", "--headless", "--export", "--screenshot")
        .contains("--device", "bench");
    assertThat(cloth("bench", "--help").out()).contains("--size", "--device", "--json");
  }

  @Test
  void anExportHoldsTheStartAndEachFrame(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("drape.pc2");
    Outcome outcome = cloth("drape", "--frames", "2", "--export", file.toString());
    assertThat(outcome.status()).isZero();
    assertThat(outcome.out()).contains("Wrote " + file).doesNotContain(".png");

    int vertices = 128 * 128;
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    assertThat(bytes.capacity()).isEqualTo(32 + 3 * 12 * vertices);
    assertThat(List.of(bytes.getInt(16), bytes.getInt(28))).containsExactly(vertices, 3);
    assertThat(bytes.getFloat(32 + 4)).isEqualTo(0.6f);
    assertThat(bytes.getFloat(32 + 12 * (vertices + 17 * 128 + 40) + 8))
        .isCloseTo(-0.366356f, within(2e-5f));
  }

  @Test
  void benchPrintsJsonWhateverTheLocale() {
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("ar-EG"));
    try {
      assertThat(cloth("bench", "--size", "24", "--json").out().strip())
          .matches(
              "\\{\"device\": \".+\", \"size\": 24, \"particleStepsPerSecond\": [1-9]\\d+, "
                  + "\"plainParticleStepsPerSecond\": [1-9]\\d+}");
    } finally {
      Locale.setDefault(before);
    }
  }

  @Test
  void benchPrintsARowWithBothSpeedsAndTheirRatio() {
    List<String> lines = cloth("bench", "--size", "24").out().lines().toList();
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
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.awt.headless=true",
                "-Duser.language=de",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).as(out).isZero();

    Path picture = folder.toRealPath().resolve("cloth.png");
    assertThat(out).contains("Wrote " + picture).containsPattern("\\d\\.\\d\\d x real time");
    ByteBuffer png = ByteBuffer.wrap(Files.readAllBytes(picture));
    assertThat(List.of(png.getInt(16), png.getInt(20))).containsExactly(1200, 840);
    assertThat(png.capacity()).as("more than a blank picture takes").isGreaterThan(200_000);
  }
}
