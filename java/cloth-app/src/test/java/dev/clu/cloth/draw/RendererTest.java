package dev.clu.cloth.draw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.TestDevice;
import dev.clu.cloth.TestScenes;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.World;
import dev.clu.cloth.solver.SpringSolver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks pictures of simple scenes, pixel by pixel. */
class RendererTest {
  private static final Viewport VIEW = new Viewport(161, 121, 1);
  private static final Camera FROM_ABOVE = new Camera(Vec3.ZERO, 0, Math.PI / 2, 4);
  private static final World FLOOR = TestScenes.world(Vec3.ZERO, TestScenes.FLOOR);
  private static final World NOTHING = TestScenes.world(Vec3.ZERO);

  private static Picture draw(Sheet sheet, World world, Camera camera, Viewport viewport) {
    SceneSpec scene = TestScenes.of(sheet, SpringFabric.Preset.COTTON.fabric(), world, 1e-4);
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene);
        Renderer renderer = Renderer.of(solver)) {
      return renderer.draw(camera, viewport);
    }
  }

  /** A sheet of 1 m, seen from 4 m, is 121 / (2 · 0.24 · 4) = 63.02 pixels across. */
  @ParameterizedTest
  @ValueSource(ints = {2, 37, 1100})
  void aSheetOfAnySizeCoversExactlyItsSquare(int size) {
    Picture picture = draw(TestScenes.level(size, 1, Vec3.ZERO), NOTHING, FROM_ABOVE, VIEW);
    for (int y = 0; y < VIEW.height(); y++) {
      for (int x = 0; x < VIEW.width(); x++) {
        boolean inside = Math.abs(x - 80) <= 31 && Math.abs(y - 60) <= 31;
        boolean backdrop = difference(picture.pixel(x, y), picture.pixel(0, 0)) <= 1;
        assertThat(backdrop).as("backdrop at (%d, %d)", x, y).isEqualTo(!inside);
      }
    }
  }

  @Test
  void theNearerOfBallAndClothIsSeen() {
    Sheet sheet = TestScenes.level(9, 1, Vec3.ZERO);
    Picture over = draw(sheet, withBallAt(new Vec3(0, 0.3, 0)), FROM_ABOVE, VIEW);
    Picture under = draw(sheet, withBallAt(new Vec3(0, -0.3, 0)), FROM_ABOVE, VIEW);
    assertThat(redness(over, 80, 60)).isCloseTo(0, within(15.0));
    assertThat(redness(under, 80, 60)).isGreaterThan(60);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "shape = 'box', size = [0.5, 0.5, 0.5]",
        "shape = 'capsule', from = [-0.3, 0, 0], to = [0.3, 0, 0], radius = 0.15",
        "shape = 'plane', normal = [0.1, 1, 0]"
      })
  void eachKindOfColliderIsLitFromOutside(String collider) {
    SceneSpec scene =
        TestScenes.parse(
            "cloth.centre = [9, 0, 0]\ncamera = {target = [0, 0, 0], radius = 0.5}\ncollider = [{"
                + collider
                + "}]");
    try (SpringSolver solver = TestScenes.start(scene);
        Renderer renderer = Renderer.of(solver)) {
      Picture picture = renderer.draw(FROM_ABOVE, VIEW);
      assertThat(green(picture.pixel(80, 60))).isGreaterThan(green(picture.pixel(0, 0)) + 20);
      assertThat(renderer.clothDepthAt(80, 60)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"size = 2", "mesh = 'm.obj'"})
  void aTearIsAHoleAndStrainIsRed(String shape, @TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("m.obj"), TestScenes.gridObj(2, 2, (i, j) -> new Vec3(i, 0, j)));
    String pin = shape.startsWith("size") ? "down = [0, 0]" : "vertices = [1, 2]";
    SceneSpec scene =
        TestScenes.parse(
            "cloth = {%s, centre = [0, 0, 0], velocity = [0, 0, 6], tear = 0.3}\nmaterial.stretch = 0.01\nmaterial.shear = 0\nworld = {gravity = [0, 0, 0], drag = 0}\npin = [{%s}]"
                .formatted(shape, pin),
            folder);
    try (SpringSolver solver = TestScenes.start(scene);
        Renderer renderer = Renderer.of(solver)) {
      renderer.showStrain(true);
      assertThat(redness(renderer.draw(FROM_ABOVE, VIEW), 80, 60)).isLessThan(-30);
      assertThat(renderer.clothDepthAt(80, 60).orElseThrow()).isCloseTo(4, within(1e-4));
      solver.step(solver.timing().stepsPerFrame() * 11 / 4);
      assertThat(redness(renderer.draw(FROM_ABOVE, VIEW), 80, 60)).isGreaterThan(60);
      solver.step(solver.stepsLeftInFrame());
      solver.step(solver.stepsLeftInFrame());
      renderer.draw(FROM_ABOVE, VIEW);
      assertThat(renderer.clothDepthAt(80, 60)).isEmpty();
    }
  }

  @Test
  void theNearerOfTwoLayersIsSeen() {
    // Folded in half, with the first half on top: it must look as it does with no second half.
    Sheet folded =
        new Sheet(
            97,
            97,
            1.0 / 96,
            (i, j) -> foldedPoint(i, j, 0.5 - Math.abs(j - 48) / 96.0),
            List.of());
    Sheet hanging =
        new Sheet(97, 97, 1.0 / 96, (i, j) -> foldedPoint(i, j, Math.min(j, 48) / 96.0), List.of());
    Picture twoLayers = draw(folded, NOTHING, FROM_ABOVE, VIEW);
    Picture oneLayer = draw(hanging, NOTHING, FROM_ABOVE, VIEW);
    for (int y = 63; y < 75; y++) {
      for (int x = 60; x < 100; x++) {
        assertThat(difference(twoLayers.pixel(x, y), oneLayer.pixel(x, y))).isLessThan(3);
      }
    }
  }

  private static Vec3 foldedPoint(int column, int row, double z) {
    return new Vec3(column / 96.0 - 0.5, -0.004 * Math.max(row - 48, 0), z);
  }

  @Test
  void theBackOfTheSheetIsLitLikeTheFront() {
    Sheet faceUp = TestScenes.level(9, 1, Vec3.ZERO);
    Sheet faceDown = new Sheet(9, 9, 1.0 / 8, (i, j) -> faceUp.placement().at(8 - i, j), List.of());
    Picture front = draw(faceUp, NOTHING, FROM_ABOVE, VIEW);
    Picture back = draw(faceDown, NOTHING, FROM_ABOVE, VIEW);
    assertThat(redness(back, 80, 60))
        .isGreaterThan(60)
        .isCloseTo(redness(front, 80, 60), within(2.0));
  }

  @Test
  void theSideAwayFromTheSunIsDarker() {
    Sheet sheet = TestScenes.level(9, 1, Vec3.ZERO);
    Picture top = draw(sheet, NOTHING, FROM_ABOVE, VIEW);
    Picture underside = draw(sheet, NOTHING, new Camera(Vec3.ZERO, 0, -Math.PI / 2, 4), VIEW);
    assertThat(redness(underside, 80, 60)).isBetween(20.0, 0.8 * redness(top, 80, 60));
  }

  @Test
  void aRaisedSheetCastsASoftShadowAwayFromTheSun() {
    // The sun is over -x and +z, which is the picture's lower left.
    Picture picture = draw(TestScenes.level(9, 0.4, new Vec3(0, 0.6, 0)), FLOOR, FROM_ABOVE, VIEW);
    int lit = green(picture.pixel(80 - 24, 60 + 30));
    int shaded = green(picture.pixel(80 + 24, 60 - 30));
    assertThat(shaded).isLessThan(lit - 40);
    long penumbra =
        IntStream.range(80 + 24, 80 + 50)
            .map(x -> green(picture.pixel(x, 60 - 30)))
            .filter(level -> level > shaded + 8 && level < lit - 12)
            .count();
    assertThat(penumbra).isGreaterThanOrEqualTo(3);
  }

  @Test
  void thePatternShowsCloseUpAndAveragesOutFarAway() {
    Sheet sheet = TestScenes.level(9, 1, Vec3.ZERO);
    Picture near = draw(sheet, NOTHING, new Camera(Vec3.ZERO, 0, Math.PI / 2, 1), VIEW);
    Picture far = draw(sheet, NOTHING, new Camera(Vec3.ZERO, 0.3, Math.PI / 2, 36), VIEW);
    assertThat(IntStream.range(0, 161).map(x -> difference(near.pixel(x, 60), near.pixel(80, 60))))
        .anyMatch(difference -> difference > 50);
    // One pixel is now one repeat, which point samples would show as any of its colours.
    for (int x = 78; x <= 82; x++) {
      assertThat(difference(far.pixel(x, 61), far.pixel(80, 60))).isLessThan(4);
    }
  }

  @Test
  void aStateGivesTheSamePictureAfterOtherSizesHaveBeenDrawn() {
    SceneSpec scene = TestScenes.springs("ball", 24);
    try (SpringSolver solver = new SpringSolver(TestDevice.get(), scene);
        Renderer renderer = Renderer.of(solver)) {
      solver.step(40 * solver.timing().stepsPerFrame());
      Camera camera = Camera.of(scene.view());
      Picture first = renderer.draw(camera, VIEW);
      assertThat(renderer.draw(camera, new Viewport(1, 1, 3)).pixels()).hasSize(1);
      assertThat(renderer.draw(camera, VIEW).pixels()).isEqualTo(first.pixels());
    }
  }

  @Test
  void clothThatIsNotFiniteOrIsBehindTheCameraIsLeftOut() {
    Vec3[] places = {new Vec3(Double.NaN, 0, 0), new Vec3(0, 5, 0), new Vec3(1e38, -1e38, 1e38)};
    Sheet broken = new Sheet(3, 3, 1.0 / 2, (i, j) -> places[j], List.of());
    Picture picture = draw(broken, NOTHING, FROM_ABOVE, VIEW);
    assertThat(Arrays.stream(picture.pixels()))
        .allMatch(pixel -> difference(pixel, picture.pixel(0, 0)) <= 1);
  }

  private static World withBallAt(Vec3 centre) {
    return TestScenes.world(Vec3.ZERO, TestScenes.collider(new Solid.Sphere(centre, 0.2)));
  }

  private static int green(int pixel) {
    return (pixel >> 8) & 0xff;
  }

  /** Returns the largest difference in any channel. */
  private static int difference(int a, int b) {
    return IntStream.of(0, 8, 16, 24)
        .map(shift -> Math.abs(((a >> shift) & 0xff) - ((b >> shift) & 0xff)))
        .max()
        .orElseThrow();
  }

  /** Returns the mean of red less green over 9 x 9 pixels, which is one repeat of the pattern. */
  private static double redness(Picture picture, int x, int y) {
    return IntStream.range(0, 81)
        .map(i -> picture.pixel(x - 4 + i % 9, y - 4 + i / 9))
        .map(pixel -> ((pixel >> 16) & 0xff) - green(pixel))
        .average()
        .orElseThrow();
  }
}
