package dev.clu.cloth.woven;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.model.Cloth;
import dev.clu.cloth.model.Scene;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.particles.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** A scene's cloths, with their particles and their triangles numbered one cloth after another. */
final class Assembly {
  /** One cloth, with where its particles and its triangles start. */
  record Part(Cloth cloth, int firstParticle, int firstTriangle, double spacing) {
    TriangleMesh rest() {
      return cloth.rest();
    }

    int particles() {
      return cloth.rest().vertexCount();
    }
  }

  final List<Part> parts = new ArrayList<>();
  final int particles;
  final int triangles;

  /** All triangles, at the start. */
  final TriangleMesh start;

  /** The particle of each entry in the list of pinned vertices. */
  final int[] pinned;

  final BitSet isPinned = new BitSet();

  Assembly(Scene scene) {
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
  }

  Layout layout() {
    return Layout.of(particles, 1);
  }

  /** Returns the index of a particle's part. */
  int partOf(int particle) {
    int index = parts.size() - 1;
    while (parts.get(index).firstParticle > particle) {
      index--;
    }
    return index;
  }

  double largest(ToDoubleFunction<Part> value) {
    return parts.stream().mapToDouble(value).max().orElseThrow();
  }

  double finestSpacing() {
    return -largest(part -> -part.spacing);
  }

  /**
   * Returns how far a sharp collider can reach in between particles: their spacing, but at most a
   * twentieth of their cloth's size.
   */
  double gap() {
    return largest(part -> Math.min(part.spacing, part.rest().bounds().longestSide() / 20));
  }
}
