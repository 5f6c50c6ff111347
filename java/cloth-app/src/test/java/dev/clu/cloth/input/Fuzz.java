package dev.clu.cloth.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.TestScenes;
import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Shape;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;

/**
 * What must hold of the readers for any bytes: a result that makes sense, or a {@link Failure}.
 * {@link ReaderPropertiesTest} and {@code ./dev fuzz} both feed these.
 */
public final class Fuzz {
  private Fuzz() {}

  /** Jazzer's target for meshes. */
  public static final class Obj {
    public static void fuzzerTestOneInput(byte[] bytes) throws IOException {
      Model model;
      try {
        model = ObjReader.read("fuzz.obj", new StringReader(new String(bytes, UTF_8)));
      } catch (Failure refusal) {
        assertThat(refusal).hasMessageStartingWith("fuzz.obj");
        return;
      }
      assertThat(model.surface().triangles())
          .isNotEmpty()
          .allMatch(triangle -> triangle.area() > 0);
      for (int vertex = 0; vertex < model.vertexCount(); vertex++) {
        assertThat(model.welded(vertex)).isBetween(Model.UNUSED, model.surface().vertexCount() - 1);
      }
      assertThat(Garment.of(model, List.of()).spacing()).isPositive().isFinite();
    }
  }

  /** Jazzer's target for scenes. */
  public static final class Toml {
    public static void fuzzerTestOneInput(byte[] bytes) {
      String text = new String(bytes, UTF_8);
      SceneSpec scene;
      try {
        // A key that names a file would lead outside the test.
        scene =
            TestScenes.parse(
                text.replace("mesh", "mess")
                    .replace("\\u", "")
                    .replace("\\U", "")
                    .replace("\\x", ""));
      } catch (Failure refusal) {
        assertThat(refusal.getMessage())
            .containsPattern("^test.toml:\\d+: |^test.toml is not valid|^a frame would take");
        return;
      }
      Shape shape = scene.shape();
      assertThat(shape.pins()).allMatch(pin -> pin >= 0 && pin < shape.particles());
      assertThat(shape.start(shape.particles() - 1).length()).isFinite();
      assertThat(List.of(shape.spacing(), scene.view().radius()))
          .allMatch(value -> value > 0 && Double.isFinite(value));
    }
  }
}
