package dev.clu.cloth.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Collider;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.model.Wind;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Figure;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.GridSprings;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Script;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.scene.Spring;
import dev.clu.cloth.scene.SpringFabric;
import dev.clu.cloth.scene.World;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Scene files that users may have stored open whole, and keep their meaning. */
class StoredScenesTest {
  private static SceneSpec open(String name) throws Exception {
    Path file = Path.of(StoredScenesTest.class.getResource("/format-" + name).toURI());
    return SceneFile.find(file.toString(), warning -> assertThat(warning).isNull()).scene(null);
  }

  private static void assertSpans(Bounds bounds, Vec3 min, Vec3 max) {
    assertThat(bounds.min().distanceTo(min) + bounds.max().distanceTo(max))
        .as("%s", bounds)
        .isLessThan(1e-6);
  }

  @Test
  void aSheetInFormat1() throws Exception {
    SceneSpec scene = open("1/sheet.toml");
    Sheet sheet = (Sheet) scene.shape();
    assertThat(List.of(sheet.columns(), sheet.rows(), scene.frames())).containsExactly(5, 3, 77);
    assertThat(sheet.pins()).containsExactly(2, 3, 4);
    assertSpans(sheet.bounds(), new Vec3(0, 1.5, 3), new Vec3(2, 2.5, 3));
    SpringFabric fabric = new SpringFabric(0.2, 60, 3, 2e-5, 3e-4);
    assertThat(scene.cloth())
        .isEqualTo(
            new ClothSpec(sheet, fabric, 0.004, 0.3, 0.25, new Vec3(0.5, 0, -0.5), 0xc0392b));
    Solid box =
        new Solid.Box(new Vec3(0, 0, 1), new Vec3(1, 2, 3), Rotation.ofDegrees(new Vec3(0, 30, 0)));
    List<Collider> colliders =
        List.of(
            new Collider(new Solid.Sphere(Vec3.UP, 0.25), 0.003, 0.7),
            new Collider(new Solid.Capsule(Vec3.ZERO, new Vec3(1, 0, 0), 0.1), 0.001, 0.5),
            new Collider(box, 0.001, 0.5),
            new Collider(new Solid.Plane(new Vec3(0, -1, 0), Vec3.UP), 0.001, 0.5));
    Wind wind = new Wind(new Vec3(3, 0, 1), 0.2, 1.5, 1.1, 0.9);
    assertThat(scene.world())
        .isEqualTo(new World(new Vec3(0, -1.6, 0), 0.5, colliders, World.Contact.SOLID, wind));
    assertThat(scene.view()).isEqualTo(new SceneSpec.View(Vec3.UP, 2.5, Math.PI / 2, Math.PI / 4));
  }

  @Test
  void meshesAndDefaultsInFormat1() throws Exception {
    SceneSpec scene = open("1/mesh.toml");
    Garment garment = (Garment) scene.shape();
    assertThat(garment.pins()).containsExactly(0, 1);
    assertSpans(garment.bounds(), new Vec3(-1, 2, 0), new Vec3(1, 4, 0));
    assertSpans(scene.world().bounds(), new Vec3(1, -2, -2), new Vec3(1, 2, 2));
    SpringFabric cotton = new SpringFabric(0.15, 50, 1.5, 1.2e-5, 1e-4);
    assertThat(scene.cloth())
        .isEqualTo(
            new ClothSpec(garment, cotton, 0.002, null, Double.POSITIVE_INFINITY, Vec3.ZERO, null));
    assertThat(scene.world())
        .isEqualTo(
            new World(
                new Vec3(0, -9.8, 0), 2, scene.world().colliders(), World.Contact.SOLID, null));
    assertThat(scene.frames()).isEqualTo(180);
  }

  @Test
  void everyKeyOfFormat2() throws Exception {
    Script script = open("2/scene.toml").script();
    Scene start = script.start();
    assertThat(script.names()).containsExactly("sheet", "collar");
    assertThat(start.cloths())
        .extracting(Cloth::fabric)
        .containsExactly(
            new Fabric(0.324, 900, 300, 53, 8e-5, 1e-3), new Fabric(0.1, 10, 20, 3, 4e-5, 5e-4));
    assertThat(
            List.of(
                start.drag(),
                start.layerFriction().getAsDouble(),
                start.cloths().get(0).tearStrain()))
        .containsExactly(0.5, 0.3, 0.5);
    assertThat(start.cloths().get(1).grain().distanceTo(new Vec3(0, 0, -1))).isLessThan(1e-9);
    assertSpans(start.cloths().get(1).start().bounds(), new Vec3(-1, 2, -0.5), new Vec3(1, 2, 0.5));
    assertThat(start.pins())
        .extracting(Pin::vertices)
        .containsExactly(List.of(3, 4), List.of(0, 1, 2, 3));
    assertThat(start.pins().get(1).follows()).isSameAs(start.colliders().get(0));
    assertThat(script.colliders().get(0).keys().at(0.5)).isEqualTo(Pose.shifted(1, 0, 0));
    Pose halfTurned = script.pins().get(0).keys().at(2);
    assertThat(halfTurned.apply(Vec3.X, Vec3.ZERO).distanceTo(new Vec3(0, 0.5, -1)))
        .isLessThan(1e-9);
    assertThat(script.colliders().get(1).vertices().apply(3))
        .isEqualTo(new Figure(1, 2).vertices(3));
  }

  @Test
  void springsInFormat1() throws Exception {
    SceneSpec scene = open("1/springs.toml");
    Sheet sheet = (Sheet) scene.shape();
    assertThat(((GridSprings) scene.cloth().material()).stretch())
        .isEqualTo(Spring.of(400, 0.25, 2));
    assertThat(sheet.spacing()).isEqualTo(0.25);
    assertThat(scene.fixedTiming().step()).isCloseTo(1e-3, within(1e-12));
    assertThat(scene.world().contact()).isEqualTo(World.Contact.VELOCITY);
  }
}
