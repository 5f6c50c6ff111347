package dev.clu.cloth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.draw.Camera;
import dev.clu.cloth.draw.Renderer;
import dev.clu.cloth.draw.Viewport;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.input.SceneFile;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Woven;
import dev.clu.cloth.solver.Run;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Scene files of version 2, from the command line to their exports. */
@Timeout(180)
class Version2Test {
  private static final String SQUARE = "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nf 1 2 3 4\n";
  private static final String ON_A_CACHE =
      """
      version = 2
      cloth = {size = 4, width = 0.2, centre = [0, 0.01, 0]}
      collider = [{shape = 'mesh', mesh = 'square.obj', scale = 2, cache = 'lift.pc2', fps = 2}]
      """;

  @TempDir Path folder;

  private Path write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  /** Returns a cache in which the square is at each of these heights in turn. */
  private static ByteBuffer cacheOf(float... heights) {
    ByteBuffer bytes = ByteBuffer.allocate(32 + 48 * heights.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes
        .put("POINTCACHE2\0".getBytes(StandardCharsets.US_ASCII))
        .putInt(1)
        .putInt(4)
        .putFloat(1)
        .putFloat(1)
        .putInt(heights.length);
    for (float y : heights) {
      for (float coordinate : new float[] {-1, y, -1, -1, y, 1, 1, y, 1, 1, y, -1}) {
        bytes.putFloat(coordinate);
      }
    }
    return bytes;
  }

  private SceneSpec onCache(byte[] cache, String scene) throws IOException {
    write("square.obj", SQUARE);
    Files.write(folder.resolve("lift.pc2"), cache);
    return TestScenes.parse(scene, folder);
  }

  private static Bounds after(int frames, SceneSpec scene) {
    try (Run run = Run.start(TestDevice.get(), scene)) {
      run.step(frames * run.timing().stepsPerFrame());
      run.requireFinite();
      return Bounds.of(TestScenes.particles(run.positions()));
    }
  }

  @Test
  void aCachedMeshLiftsClothAndIsPlacedAsItsMeshIs() throws IOException {
    SceneSpec scene = onCache(cacheOf(0, 0.05f, 0.1f).array(), ON_A_CACHE);
    assertThat(after(45, scene).min().y()).isBetween(0.15, 0.16);
    assertThat(scene.track(0).vertices().apply(9)[1]).isEqualTo(0.2f);
    SceneSpec looping =
        onCache(cacheOf(0, 0.1f).array(), ON_A_CACHE.replace("fps = 2", "loop = true"));
    assertThat(looping.track(0).vertices().apply(3.5 / 60)[1]).isCloseTo(0.1f, within(1e-6f));
  }

  @Test
  void aDamagedCacheIsRefusedWithTheCause() {
    byte[] whole = cacheOf(0, 1, 2).array();
    Map<String, byte[]> damaged =
        Map.of(
            "is cut short: it has 2 of its 3 samples", Arrays.copyOf(whole, whole.length - 1),
            "is cut short: it has 20 bytes", Arrays.copyOf(whole, 20),
            "has 5 vertices, but its mesh has 4", cacheOf(0).putInt(16, 5).array(),
            "it has 1 of its 2147483647 samples", cacheOf(0).putInt(28, Integer.MAX_VALUE).array(),
            "has no samples", cacheOf().array(),
            "has vertex 1 at [NaN, NaN, NaN] in sample 2", cacheOf(0, Float.NaN).array(),
            "is not a PC2 point cache", SQUARE.getBytes(StandardCharsets.UTF_8));
    damaged.forEach(
        (cause, bytes) ->
            assertThatThrownBy(() -> onCache(bytes, ON_A_CACHE))
                .hasMessageStartingWith("test.toml:3: 'cache' can't be used")
                .hasMessageContaining(cause));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          [[pin]];[[pin.keys]];time = 2;[[pin.keys]];time = 1 | :6: 'time' can't be used: keys must be in the order of their times, but 1.0 s follows 2.0 s
          pin = [{keys = [{time = 0, move = [1, 0, 0]}]}]     | :2: 'time' is 0, but a key moves a thing from where it starts
          pin = [{follow = 'bal'}];collider = [{shape = 'plane', name = 'ball'}] | :2: 'follow' can't be "bal"; the nearest is "ball"
          pin = [{min = [0, 5, 0]}]                 | :2: 'min' leaves no vertex to pin; the cloth starts between [-0.500, 1.000, -0.500]
          cloth = [{}, {}];[[pin]]                  | :3: [[pin]] needs 'cloth'
          cloth = [{name = 'a'}, {name = 'a'}]      | :2: 'name' is that of an earlier cloth
          cloth.size = 2000                         | :2: 'cloth' has 4000000 particles, and the limit in version 2 is 1048576
          springs.stiffness = 1                     | :2: 'springs' is only for version 1
          """)
  void aMistakeIsRefusedWithItsLine(String lines, String message) {
    assertThatThrownBy(() -> TestScenes.parse("version = 2\n" + lines.replace(";", "\n")))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith("test.toml" + message);
  }

  @Test
  void anExportLeavesTheScenesOwnFilesAlone() throws IOException {
    byte[] cache = cacheOf(0, 1).array();
    onCache(cache, ON_A_CACHE);
    Path scene = write("lift.toml", ON_A_CACHE);
    assertThat(Outcome.of(scene, "--export", folder.resolve("lift.pc2")).err())
        .contains("the scene reads it");
    assertThat(folder.resolve("lift.pc2")).hasBinaryContent(cache);

    Outcome.of(scene, "--frames", 0, "--export", folder.resolve("rest.pc2"));
    String rest = Files.readString(folder.resolve("rest.obj"));
    Path again = write("again.toml", "cloth = {mesh = 'rest.obj', scale = 2}");
    assertThat(Outcome.of(again, "--frames", 0, "--export", folder.resolve("rest.pc2")).out())
        .contains("rest-rest.obj");
    assertThat(folder.resolve("rest.obj")).hasContent(rest);
  }

  @Test
  void aCacheInOtherUnitsThanItsMeshIsPointedOut() throws IOException {
    onCache(cacheOf(0).putFloat(32, -100).array(), ON_A_CACHE);
    List<String> warnings = new ArrayList<>();
    SceneFile.parse("test.toml", ON_A_CACHE, folder, warnings::add).scene(null);
    assertThat(warnings).singleElement().asString().contains("check its units");
  }

  @Test
  void whatAClothsMaterialOrAKeyLeavesOutStaysAsItWas() {
    SceneSpec scene =
        TestScenes.parse(
            """
            version = 2
            material.preset = 'leather'
            cloth = {size = 2, material = {density = 0.5}}
            pin = [{keys = [{time = 1, move = [1, 0, 0]}, {time = 2, turn = [9, 0, 0]}]}]
            """);
    assertThat(((Woven) scene.cloth().material()).fabric())
        .extracting(Fabric::density, Fabric::warp)
        .containsExactly(0.5, Fabric.LEATHER.warp());
    assertThat(scene.script().pins().get(0).keys().at(2).shift()).isEqualTo(Vec3.X);
  }

  @Test
  void namesKeepTheirHashesAndAnEmptyGroupPinsNothing() throws IOException {
    write(
        "n.obj",
        "mtllib tex\\a.mtl b.mtl\ng empty\ng Part#1 \\\n more # a comment\nusemtl Mat #25\n"
            + SQUARE);
    Path scene = write("n.toml", "version = 2\ncloth.mesh = 'n.obj'\npin = [{group = 'Part#1'}]");
    Outcome.of(scene, "--frames", 0, "--export", folder.resolve("out.pc2"));
    assertThat(Files.readAllLines(folder.resolve("out.obj")))
        .contains("mtllib tex/a.mtl", "mtllib b.mtl", "g Part#1 more", "usemtl Mat #25");
    assertThatThrownBy(
            () -> TestScenes.parse(Files.readString(scene).replace("Part#1", "empty"), folder))
        .hasMessageContaining("'group' has no vertex that is in a face");
  }

  @Test
  void version1SaysWhichKeysNeedVersion2() {
    for (String text :
        List.of(
            "material.warp = 5",
            "[[cloth]]",
            "pin = [{follow = 'a'}]",
            "collider = [{shape = 'plane', keys = []}]")) {
      assertThatThrownBy(() -> TestScenes.parse(text))
          .hasMessageEndingWith("'version = 2' at the top of the file");
    }
  }

  private static Path storedScene() throws Exception {
    return Path.of(Version2Test.class.getResource("/format-2/scene.toml").toURI());
  }

  @Test
  void anExportHasEveryClothWithItsGroupsAndMaterials() throws Exception {
    Files.copy(storedScene().resolveSibling("collar.obj"), folder.resolve("collar.obj"));
    Path scene = Files.copy(storedScene(), folder.resolve("scene.toml"));
    Path out = Files.createDirectory(folder.resolve("out")).resolve("both.pc2");
    assertThat(Outcome.of(scene, "--frames", 30, "--export", out).out()).contains("Frame 30");
    assertThat(Files.readAllLines(out.resolveSibling("both.obj")))
        .filteredOn(line -> !line.startsWith("v"))
        .containsSubsequence(
            "mtllib ../my threads.mtl",
            "g sheet",
            "f 1/1 6/6 7/7 2/2",
            "g collar",
            "g band stiff",
            "usemtl Röd",
            "f 16 19 18 17",
            "g tail",
            "f 19 20 21 18")
        .noneMatch(line -> line.startsWith("o "));
    ByteBuffer cache = ByteBuffer.wrap(Files.readAllBytes(out)).order(ByteOrder.LITTLE_ENDIAN);
    int last = 32 + 30 * 21 * 12;
    assertThat(cache.getInt(16)).isEqualTo(21);
    assertThat(cache.getFloat(last + 4 * 12 + 4))
        .as("the height of a keyed pin")
        .isCloseTo(1.5f, within(1e-5f));
    assertThat(cache.getFloat(last + 15 * 12))
        .as("x of a pin that follows")
        .isCloseTo(0, within(1e-5f));
  }

  @Test
  void aTunedSceneOpensInAnotherFolderAsItWasPlaying() throws Exception {
    SceneFile file = SceneFile.find(storedScene().toString(), warning -> {});
    SceneSpec playing = file.scene(9).with(new Woven(Fabric.KNIT), Wind.of(Vec3.X));
    SceneSpec saved = TestScenes.parse(file.tuned(playing, 9, folder), folder);
    assertThat(saved.cloths())
        .extracting(ClothSpec::material)
        .containsExactly(new Woven(Fabric.KNIT), playing.cloths().get(1).material());
    assertThat(
            List.of(
                saved.particles(),
                saved.frames(),
                saved.world().wind(),
                saved.world().drag(),
                saved.view(),
                saved.script().pins()))
        .containsExactly(
            playing.particles(), 77, Wind.of(Vec3.X), 0.5, playing.view(), playing.script().pins());
  }

  @Test
  void aDroppedMeshIsSavedWhereItWasDropped() throws IOException {
    SceneFile file =
        SceneFile.find("hang", warning -> {})
            .withMesh(write("a \"big\" one.obj", SQUARE.replace("1 0", "9 0")));
    SceneSpec playing = file.scene(null);
    Bounds saved = TestScenes.parse(file.tuned(playing, null, folder), folder).shape().bounds();
    assertThat(
            saved.min().distanceTo(playing.shape().bounds().min())
                + saved.max().distanceTo(playing.shape().bounds().max()))
        .isLessThan(1e-5);
  }

  @Test
  void aSkirtCatchesOnHipsThatAreWiderThanItsWaist() throws IOException {
    write(
        "skirt.obj",
        TestScenes.gridObj(33, 9, (i, j) -> ring(0.137 + 0.018 * j, 1.05 - 0.04 * j, i / 32.0)));
    write(
        "hips.obj",
        TestScenes.gridObj(
            33,
            13,
            (i, j) -> ring(0.16 - 0.05 * Math.pow((j - 6) / 6.0, 2), 1.1 - 0.03 * j, i / 32.0)));
    String scene =
        "cloth.mesh = 'skirt.obj'\n"
            + "collider = [{shape = 'mesh', mesh = 'hips.obj', friction = 0.1}]";
    assertThat(after(60, TestScenes.parse("version = 2\n" + scene, folder)).max().y())
        .isGreaterThan(0.98);
    assertThat(
            after(60, TestScenes.parse("version = 2\nmaterial.stretch = 3\n" + scene, folder))
                .max()
                .y())
        .as("in a fabric that stretches")
        .isLessThan(0.98);
  }

  private static Vec3 ring(double radius, double height, double turns) {
    return new Vec3(
        radius * Math.cos(2 * Math.PI * turns), height, radius * Math.sin(2 * Math.PI * turns));
  }

  @Test
  void theCapeStaysOnItsWalker() {
    SceneSpec scene = TestScenes.builtIn("cape", 20);
    Bounds cape = after(120, scene);
    Bounds walker = Bounds.of(TestScenes.particles(scene.track(0).vertices().apply(2)));
    assertThat(walker.centre().x()).isGreaterThan(1);
    assertThat(cape.centre().distanceTo(walker.centre())).isLessThan(0.6);
    assertThat(cape.max().y()).isBetween(1.4, 1.6);
  }

  @Test
  void aPictureShowsEachClothsColourAndAColliderWhereItHasGone() {
    String text =
        """
        version = 2
        world.gravity = [0, 0, 0]
        camera = {target = [0, 0, 0], radius = 1, yaw = 0, pitch = 0}
        cloth = [{size = 3, width = 0.5, centre = [-0.6, 0, 0], rotation = [90, 0, 0], colour = '#ff0000'},
          {size = 4, width = 0.5, centre = [0.6, 0, 0], rotation = [90, 0, 0], colour = '#0000ff'}]
        collider = [{shape = 'sphere', radius = 0.1, centre = [0, 0, 0.3], keys = [{time = 0.1, move = [0.6, 0, 0]}]}]\
        """;
    try (Run run = Run.start(TestDevice.get(), TestScenes.parse(text));
        Renderer renderer = Renderer.of(run)) {
      Supplier<int[]> draw =
          () -> renderer.draw(Camera.of(run.scene().view()), new Viewport(50, 50, 1)).pixels();
      int[] before = draw.get();
      assertThat(blueness(before[25 * 50 + 10])).isLessThan(-80);
      assertThat(blueness(before[25 * 50 + 41])).isGreaterThan(80);
      run.step(6 * run.timing().stepsPerFrame());
      assertThat(blueness(draw.get()[25 * 50 + 41])).isBetween(-40, 40);
    }
  }

  private static int blueness(int pixel) {
    return (pixel & 0xff) - (pixel >> 16 & 0xff);
  }

  @Test
  void theDefaultViewHoldsTheTopOfATallPole() {
    String text =
        "cloth = {size = 4, width = 0.3, centre = [1, 1, 0]}\n"
            + "collider = [{shape = 'capsule', from = [0, 0, 0], to = [0, 3, 0], radius = 0.05}]";
    try (Run run = Run.start(TestDevice.get(), TestScenes.parse(text));
        Renderer renderer = Renderer.of(run)) {
      int[] pixels =
          renderer.draw(Camera.of(run.scene().view()), new Viewport(280, 200, 1)).pixels();
      assertThat(Arrays.stream(pixels, 0, 280))
          .as("the top row")
          .allMatch(pixel -> Math.abs((pixel & 0xff) - (pixels[0] & 0xff)) < 3);
    }
  }
}
