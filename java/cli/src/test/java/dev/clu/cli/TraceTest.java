package dev.clu.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/**
 * {@code clu trace}, on a trace of 10 ms: a kernel in its first half, and a write in its last
 * tenth.
 */
class TraceTest {
  private static final String TRACE =
      """
      [{"ph":"M","name":"process_name","pid":1,"args":{"name":"Host","clu_trace":1}},
      {"ph":"M","name":"process_name","pid":2,"args":{"name":"0:0 card"}},
      {"ph":"M","name":"thread_name","pid":2,"tid":7,"args":{"name":"queue 1"}},
      {"ph":"X","cat":"kernel","name":"</text><script>&\\u0001é","pid":2,"tid":7,"ts":0,"dur":5000},
      {"ph":"X","cat":"transfer","name":"write","pid":2,"tid":7,"ts":9000,"dur":1000,"args":{"bytes":2097152}}
      """;

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void saveTrace() throws IOException {
    file = Files.writeString(folder.resolve("t.json"), TRACE + "]");
  }

  private Path draw(String name, String... more) {
    Path picture = folder.resolve(name);
    List<String> args =
        new ArrayList<>(List.of("trace", file.toString(), "--picture", picture.toString()));
    args.addAll(List.of(more));
    Run run = Run.clu(args.toArray(String[]::new));
    assertThat(run.status()).as(run.err()).isZero();
    return picture;
  }

  private static List<String> textsOf(Path svg) throws Exception {
    Document document =
        DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(svg.toFile());
    NodeList texts = document.getElementsByTagName("text");
    return IntStream.range(0, texts.getLength())
        .mapToObj(i -> texts.item(i).getTextContent())
        .toList();
  }

  @Test
  void theTableNeedsNoDriverAndIsNotWrittenOverByTheSetting() throws Exception {
    Map<String, String> environment =
        Map.of(
            "CLU_TRACE", file.toString(), "OCL_ICD_VENDORS", folder + "/", "OCL_ICD_FILENAMES", "");
    assertThat(Run.process(folder, environment, Run.command("trace", file.toString())).out())
        .contains("Wall time 10.000 ms", "busy 6.000 ms (60%), idle 4.000 ms (40%)")
        .containsPattern("transfer +write +1 +1.000 +10% +1.000 +1.000 +2.0 MiB +2.10");
    assertThat(file).hasContent(TRACE + "]");
  }

  @Test
  @Tag("desktop")
  @EnabledOnOs(OS.LINUX)
  void aMachineWithNoFontsIsToldWhatAPngNeeds() throws Exception {
    Run run = Run.cluWithoutFonts(folder, "trace", file.toString(), "--picture", "t.png");
    assertThat(run.toString()).contains("clu: a PNG needs fontconfig and a font");
  }

  @Test
  @Tag("desktop")
  void spansAreDrawnAtTheirTimes() throws Exception {
    // In this process, -Xcheck:jni would complain of the JDK's own code for fonts.
    Path picture = folder.resolve("t.PNG");
    Run.cluProcess(folder, "trace", file.toString(), "--picture", picture.toString());
    BufferedImage image = ImageIO.read(picture.toFile());
    // The row is the third of 24 pixels, its 10 ms run from 150 to 990, and all is doubled.
    assertThat(IntStream.of(560, 580, 895, 915).map(x -> image.getRGB(2 * x, 2 * 50) & 0xffffff))
        .containsExactly(0x4fc08d, 0xf4f5f7, 0xf4f5f7, 0x5fa8ee);
  }

  @Test
  @Tag("desktop")
  void namesStayTextAndAStretchCanBeChosen() throws Exception {
    assertThat(textsOf(draw("t.svg")))
        .contains("</text><script>&?é", "write", "0:0 card", "queue 1");
    assertThat(textsOf(draw("t.svg", "--from", "8", "--to", "9.5")))
        .contains("write", "8.2 ms")
        .doesNotContain("kernel");
  }

  @Test
  @Tag("desktop")
  void manySpansAndTracksMakeASmallPicture() throws Exception {
    String span = ",{\"ph\":\"X\",\"cat\":\"call\",\"pid\":1,\"tid\":%d,\"ts\":%d,\"dur\":0.1}";
    String spans =
        IntStream.range(0, 50_000)
            .mapToObj(i -> span.formatted(i % 100, i / 5))
            .collect(Collectors.joining());
    Files.writeString(file, TRACE + spans + "]");
    Path picture = draw("t.svg");
    assertThat(textsOf(picture)).contains("queue 1", "and 69 more");
    assertThat(Files.size(picture)).isLessThan(2 << 20);
  }

  @Test
  void aRuntimeThatCannotDrawSaysWhy() throws Exception {
    List<String> command = Run.command("trace", file.toString(), "--picture", "t.png");
    command.add(1, "--limit-modules=java.logging");
    assertThat(Run.process(folder, Map.of(), command).err())
        .startsWith("clu: ")
        .contains("java.desktop");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "none.json | 1 | can't read",
        "t.json --picture t.jpg | 2 | must end in .png or .svg",
        "t.json --from 1 | 2 | need --picture",
        "t.json --picture t.svg --from 3 --to 2 | 2 | less than --to",
        "t.json --picture t.svg --from NaN | 2 | at least 0",
        "t.json --picture t.svg --from 11 | 2 | past the end of the trace, at 10.0 ms"
      })
  void mistakesAreExplained(String args, int status, String message) {
    Run run =
        Run.clu(
            ("trace\n" + args.replace(' ', '\n'))
                .lines()
                .map(it -> it.contains(".") ? folder.resolve(it).toString() : it)
                .toArray(String[]::new));
    assertThat(run.err()).startsWith("clu: ").contains(message);
    assertThat(run.status()).isEqualTo(status);
  }
}
