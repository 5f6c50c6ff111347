package dev.clu.cloth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Picture;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.solver.Run;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code cloth --export}, also when it is cut short. */
@Timeout(180)
class ExportTest {
  private static final String SQUARE = "v -.5 1 -.5\nv .5 1 -.5\nv .5 1 .5\nv -.5 1 .5\n";

  @TempDir Path folder;

  /** Returns the samples of a PC2 file, which must hold exactly those that its header counts. */
  private static List<float[]> samples(Path file) throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    List<float[]> samples =
        Stream.generate(() -> new float[3 * bytes.getInt(16)]).limit(bytes.getInt(28)).toList();
    FloatBuffer floats = bytes.position(32).asFloatBuffer();
    samples.forEach(floats::get);
    assertThat(bytes.capacity()).isEqualTo(32 + 4 * floats.position());
    return samples;
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void aCacheHoldsTheStartAndEachFrameBesideItsMesh() throws IOException {
    Outcome outcome = Outcome.of("drape", "--frames", 2, "--export", folder.resolve("d.pc2"));
    assertThat(outcome.out()).contains("Wrote " + folder.resolve("d.pc2") + " and its mesh, d.obj");
    List<float[]> samples = samples(folder.resolve("d.pc2"));
    assertThat(samples).hasSize(3);
    assertThat(Vec3.at(samples.get(1), 17 * 128 + 40).z()).isCloseTo(-0.366356, within(2e-5));
    Model mesh = ((Garment) TestScenes.parse("cloth.mesh = 'd.obj'", folder).shape()).model();
    assertThat(Vec3.pack(mesh.vertexCount(), mesh::vertex)).isEqualTo(samples.get(0));
    assertThat(mesh.faces().count()).isEqualTo(127 * 127);
  }

  @Test
  void aLocaleWithADecimalCommaOrOtherDigitsGivesTheSameFiles() throws IOException {
    Locale before = Locale.getDefault();
    Set<String> meshes = new HashSet<>();
    try {
      for (String language : List.of("en", "de", "ar-EG")) {
        Locale.setDefault(Locale.forLanguageTag(language));
        Outcome.of(
            "ball", "--size", 8, "--frames", 1, "--export", folder.resolve(language + ".obj"));
        meshes.add(Files.readString(folder.resolve(language + "_0001.obj")));
      }
    } finally {
      Locale.setDefault(before);
    }
    assertThat(meshes).hasSize(1);
  }

  @Test
  void aMeshKeepsItsVerticesAndItsFileThoughItIsWeldedToMove() throws IOException {
    String seamed =
        "v 7 7 7\n" + SQUARE + "v .5 1 .5\nvt 0.25 1\nf 2/1 3/1 4/1\nf 2 6 5\nf 4 3 2\n";
    Outcome outcome =
        Outcome.of(
            "--mesh", write("m.obj", seamed), "--frames", 40, "--export", folder.resolve("m.pc2"));
    assertThat(outcome.err().strip())
        .endsWith("m.obj: ignored 1 repeated triangle, 1 unused vertex")
        .hasLineCount(1);
    assertThat(folder.resolve("m.obj")).hasContent(seamed);
    assertThat(TestScenes.parse("cloth.mesh = 'm.obj'", folder).shape().particles()).isEqualTo(4);
    assertThat(folder.resolve("m-rest.obj"))
        .content()
        .endsWith("vt 0.25 1.0\nf 2/1 3/1 4/1\nf 2 6 5\nf 4 3 2\nl 1 1\n");

    Outcome.of(
        "--mesh",
        write("plain.obj", SQUARE + "f 1 2 3 4"),
        "--frames",
        40,
        "--export",
        folder.resolve("p.pc2"));
    List<Vec3> plain = TestScenes.particles(samples(folder.resolve("p.pc2")).get(40)).toList();
    assertThat(plain.get(0).y()).isLessThan(0.7);
    assertThat(TestScenes.particles(samples(folder.resolve("m.pc2")).get(40)))
        .containsExactly(
            new Vec3(7, 7, 7),
            plain.get(0),
            plain.get(1),
            plain.get(2),
            plain.get(3),
            plain.get(2));
  }

  @Test
  void numberedMeshesLeaveOutWhatHasTorn() throws IOException {
    Path scene =
        write(
            "s.toml",
            "cloth = {size = 5, rotation = [90, 0, 0], tear = 0.02}\npin = [{down = [0, 0]}]");
    assertThat(Outcome.of(scene, "--frames", 40, "--export", folder.resolve("t.OBJ")).out())
        .contains("t_0000.OBJ to t_0040.OBJ");
    assertThat(Files.readAllLines(folder.resolve("t_0000.OBJ")))
        .filteredOn(line -> line.startsWith("f "))
        .hasSize(16);
    assertThat(Files.readAllLines(folder.resolve("t_0040.OBJ")))
        .filteredOn(line -> line.startsWith("f "))
        .hasSizeBetween(4, 12);
  }

  @Test
  @Tag("desktop")
  void theLastNumberedPictureIsTheScreenshot() throws IOException {
    Outcome.of(
        "--size",
        8,
        "--frames",
        1,
        "--export",
        folder.resolve("p.png"),
        "--screenshot",
        folder.resolve("last.png"));
    assertThat(folder.toFile().list()).containsOnly("p_0000.png", "p_0001.png", "last.png");
    assertThat(folder.resolve("p_0001.png")).hasSameBinaryContentAs(folder.resolve("last.png"));
    assertThat(ImageIO.read(folder.resolve("p_0000.png").toFile()).getWidth()).isEqualTo(1200);
  }

  @Test
  @Tag("desktop")
  void aGifEndsOnThePictureOfItsLastFrame() throws IOException {
    Path file = write("a.gif", "x".repeat(1 << 20));
    Outcome.of("--size", 16, "--frames", 18, "--export", file);
    assertThat(Files.size(file)).isLessThan(1 << 19);
    BufferedImage shown = new BufferedImage(480, 336, BufferedImage.TYPE_INT_RGB);
    List<BufferedImage> pictures = pictures(file);
    assertThat(pictures)
        .hasSize(7)
        .allSatisfy(picture -> shown.getGraphics().drawImage(picture, 0, 0, null));
    try (Run solver = Run.start(TestDevice.get(), TestScenes.builtIn("ball", 16));
        Renderer renderer = Renderer.of(solver)) {
      solver.step(18 * solver.timing().stepsPerFrame());
      Picture truth = renderer.draw(Camera.of(solver.scene().view()), new Viewport(480, 336, 2));
      assertThat(
              IntStream.range(0, 480 * 336)
                  .map(
                      i ->
                          Math.abs(
                              (truth.pixels()[i] >> 8 & 0xff)
                                  - (shown.getRGB(i % 480, i / 480) >> 8 & 0xff)))
                  .average()
                  .orElseThrow())
          .isLessThan(2.5);
    }
  }

  private static List<BufferedImage> pictures(Path gif) throws IOException {
    ImageReader reader = ImageIO.getImageReadersByFormatName("gif").next();
    try (ImageInputStream in = ImageIO.createImageInputStream(gif.toFile())) {
      reader.setInput(in);
      List<BufferedImage> pictures = new ArrayList<>();
      for (int i = 0; i < reader.getNumImages(true); i++) {
        pictures.add(reader.read(i));
      }
      return pictures;
    }
  }

  @Test
  void aStateThatBlowsUpStopsTheRunAndLeavesItsFrames() throws IOException {
    Path scene =
        write(
            "s.toml",
            "cloth = {size = 9, ripple = 0.01}\nsprings = {stiffness = 3e3, step = 0.008}");
    Outcome outcome = Outcome.of(scene, "--export", folder.resolve("s.pc2"));
    List<float[]> samples = samples(folder.resolve("s.pc2"));
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err())
        .contains("blew up in frame " + samples.size() + ",", "fixed step is too long");
    assertThat(samples)
        .hasSizeGreaterThan(1)
        .allSatisfy(
            sample -> assertThat(TestScenes.particles(sample)).allMatch(p -> p.length() < 1e9));
  }

  @Test
  void aSignalLeavesOnlyWholeFiles() throws Exception {
    Process process =
        Child.start(
            folder, Child.command(Main.class, "drape", "--frames", "100000", "--export", "d.obj"));
    while (!Files.exists(folder.resolve("d_0003.obj")) && process.isAlive()) {
      Thread.sleep(10);
    }
    process.toHandle().destroy();
    Child.output(process, 128 + 15);
    assertThat(folder.toFile().listFiles())
        .allSatisfy(file -> assertThat(file).content().endsWith(" 16256/16256\n"));
  }

  /**
   * A limit on the size of files fails a write just as a full disk does. The native library must
   * fit under it.
   */
  private String runOutOfRoom(String... args) throws Exception {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f 16384 && exec \"$@\"", "sh"));
    command.addAll(Child.command(Main.class, args));
    return Child.output(Child.start(folder, command), 1);
  }

  @Test
  void aFullDiskLeavesAReadableCache() throws Exception {
    assertThat(runOutOfRoom("drape", "--frames", "90", "--export", "d.pc2"))
        .contains("cloth: can't write d.pc2: ")
        .doesNotContain("Exception");
    assertThat(samples(folder.resolve("d.pc2"))).hasSizeBetween(41, 86);
  }

  @Test
  void aBarShowsProgressAndThenClearsItsLine() {
    StringWriter terminal = new StringWriter();
    try (Progress progress = new Progress(new PrintWriter(terminal), 10)) {
      progress.reached(5);
    }
    assertThat(terminal.toString()).matches("\\[#{15}-{15}] frame 5 of 10, 0 s left\r {56}\r");
  }
}
