package dev.clu.cloth.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clu.cloth.mesh.Triangles;
import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Fabric;
import dev.clu.cloth.model.Pin;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Cusick's drape: a disc of 30 cm is clamped on one of 18 cm, and the coefficient is the share of
 * the ring between them that its shadow still covers.
 */
@Timeout(300)
class CusickTest {
  private static final double OUTER = 0.15;
  private static final double INNER = 0.09;
  private static final int RINGS = 20;

  /** Ring r has 6 r vertices, after those of the rings inside it. */
  private static int vertex(int ring, int place) {
    return ring == 0 ? 0 : 1 + 3 * ring * (ring - 1) + place % (6 * ring);
  }

  private static TriangleMesh disc() {
    List<Vec3> vertices = new ArrayList<>(List.of(Vec3.ZERO));
    IntStream.Builder corners = IntStream.builder();
    for (int ring = 1; ring <= RINGS; ring++) {
      for (int place = 0; place < 6 * ring; place++) {
        double angle = Math.PI * place / (3 * ring);
        vertices.add(new Vec3(Math.cos(angle), 0, Math.sin(angle)).times(OUTER * ring / RINGS));
        int inside = place - place / ring;
        corners.add(vertex(ring, place)).add(vertex(ring - 1, inside)).add(vertex(ring, place + 1));
        if (place % ring < ring - 1) {
          corners
              .add(vertex(ring - 1, inside))
              .add(vertex(ring - 1, inside + 1))
              .add(vertex(ring, place + 1));
        }
      }
    }
    return TriangleMesh.of(vertices, corners.build().toArray());
  }

  /** Counts the square millimetres under a mesh. */
  private static double shadowOf(TriangleMesh mesh) {
    BitSet covered = new BitSet();
    for (Triangle face :
        mesh.moved(p -> new Vec3(1000 * p.x() + 200.5, 0, 1000 * p.z() + 200.5))
            .triangles()
            .toList()) {
      for (int x = (int) face.bounds().min().x(); x <= face.bounds().max().x(); x++) {
        for (int z = (int) face.bounds().min().z(); z <= face.bounds().max().z(); z++) {
          if (face.area() > 0 && Triangles.covers(face, new Vec3(x, 0, z), face.normal())) {
            covered.set(400 * x + z);
          }
        }
      }
    }
    return covered.cardinality() * 1e-6;
  }

  /** The bands are the published ones, and all but the whole range where there is none. */
  @ParameterizedTest
  @CsvSource({
    "SILK, 20, 40",
    "WOOL, 40, 70",
    "COTTON, 60, 76",
    "DENIM, 70, 90",
    "POLYESTER, 10, 99",
    "KNIT, 10, 99",
    "LEATHER, 10, 99.9"
  })
  void eachPresetDrapesWithinItsBand(String name, double least, double most) throws Exception {
    Cloth disc =
        Cloth.of(disc(), (Fabric) Fabric.class.getField(name).get(null)).withThickness(0.001);
    Scene scene =
        Scene.of(disc)
            .withPins(Pin.where(disc, p -> p.length() < INNER + 1e-6))
            .withDrag(20)
            .withSelfCollision(0.3);
    List<Vec3> end = Cloths.after(1, scene);
    double shadow = shadowOf(disc.rest().withVertices(Vec3.pack(end.size(), end::get)));
    double percent = 100 * (shadow / Math.PI - INNER * INNER) / (OUTER * OUTER - INNER * INNER);
    System.out.printf("Cusick's drape of %s: %.0f%%%n", name, percent);
    assertThat(percent).isBetween(least, most);
  }
}
