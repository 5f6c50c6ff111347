package dev.clu.cloth.mesh;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Seam;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** A scene's cloths, with their particles and their triangles numbered one cloth after another. */
public final class Assembly {
  /** The least thickness of a cloth, in metres. Floats couldn't keep thinner layers apart. */
  private static final double THINNEST = 1e-4;

  /** One cloth, with where its particles and its triangles start. */
  public record Part(Cloth cloth, int firstParticle, int firstTriangle, double spacing) {
    public TriangleMesh rest() {
      return cloth.rest();
    }

    public int particles() {
      return cloth.rest().vertexCount();
    }

    /** Returns how far the cloth reaches on each side of its particles. */
    public double skin() {
      return Math.max(cloth.thickness(), THINNEST) / 2;
    }
  }

  public final List<Part> parts = new ArrayList<>();
  public final int particles;
  public final int triangles;

  /** All triangles, at the start. */
  public final TriangleMesh start;

  /** The particle of each entry in the list of pinned vertices. */
  public final int[] pinned;

  public final BitSet isPinned = new BitSet();

  /** The two particles of each stitch. */
  public final int[] stitches;

  public Assembly(Scene scene) {
    int particle = 0;
    int triangle = 0;
    IdentityHashMap<Cloth, Integer> firsts = new IdentityHashMap<>();
    for (Cloth cloth : scene.cloths()) {
      // The side of a square that two of the triangles would fill.
      double spacing =
          Math.sqrt(
              2 * cloth.rest().triangles().mapToDouble(Triangle::area).average().orElseThrow());
      parts.add(new Part(cloth, particle, triangle, spacing));
      firsts.put(cloth, particle);
      particle += cloth.rest().vertexCount();
      triangle += cloth.rest().triangleCount();
    }
    particles = particle;
    triangles = triangle;
    float[] positions = new float[3 * particles];
    int[] corners = new int[3 * triangles];
    for (Part part : parts) {
      for (int i = 0; i < part.particles(); i++) {
        part.cloth.start().vertex(i).store(positions, 3 * (part.firstParticle + i));
      }
      for (int corner = 0; corner < 3 * part.rest().triangleCount(); corner++) {
        corners[3 * part.firstTriangle + corner] = part.firstParticle + part.rest().at(corner);
      }
    }
    start = new TriangleMesh(positions, corners);
    pinned =
        scene.pins().stream()
            .flatMapToInt(
                pin ->
                    pin.vertices().stream()
                        .mapToInt(vertex -> requireNonNull(firsts.get(pin.cloth())) + vertex))
            .toArray();
    Arrays.stream(pinned).forEach(isPinned::set);
    IntStream.Builder sewn = IntStream.builder();
    for (Seam seam : scene.seams()) {
      for (int i = 0; i < seam.firstVertices().size(); i++) {
        sewn.add(requireNonNull(firsts.get(seam.first())) + seam.firstVertices().get(i));
        sewn.add(requireNonNull(firsts.get(seam.second())) + seam.secondVertices().get(i));
      }
    }
    stitches = sewn.build().toArray();
  }

  /** Returns the index of a particle's part. */
  public int partOf(int particle) {
    int index = parts.size() - 1;
    while (parts.get(index).firstParticle > particle) {
      index--;
    }
    return index;
  }

  public double largest(ToDoubleFunction<Part> value) {
    return parts.stream().mapToDouble(value).max().orElseThrow();
  }

  public double smallest(ToDoubleFunction<Part> value) {
    return parts.stream().mapToDouble(value).min().orElseThrow();
  }

  public double finestSpacing() {
    return smallest(Part::spacing);
  }

  /**
   * Returns how far a sharp collider can reach in between particles: their spacing, but at most a
   * twentieth of their cloth's size.
   */
  public double gap() {
    return largest(part -> Math.min(part.spacing, part.rest().bounds().longestSide() / 20));
  }
}
