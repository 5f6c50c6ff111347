package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Vertices that forces don't move. A simulation tells pins apart by identity. Where two hold one
 * vertex, the later in the scene has it.
 *
 * @param follows null, or the collider that carries them. On a mesh, each keeps its place over the
 *     nearest triangle.
 */
@SuppressWarnings("exports") // Users need not have JSpecify.
public record Pin(Cloth cloth, List<Integer> vertices, @Nullable Collider follows) {
  /** Checks that there are vertices, and that the cloth has them. */
  public Pin {
    vertices = List.copyOf(vertices);
    Checks.vertices("the pin", vertices, cloth);
  }

  /** Returns a pin of these vertices. */
  public static Pin of(Cloth cloth, int... vertices) {
    return new Pin(cloth, Arrays.stream(vertices).boxed().toList(), null);
  }

  /** Returns a pin of the vertices that start in a region. */
  public static Pin where(Cloth cloth, Predicate<Vec3> region) {
    TriangleMesh start = cloth.start();
    return of(
        cloth,
        IntStream.range(0, start.vertexCount())
            .filter(i -> region.test(start.vertex(i)))
            .toArray());
  }

  /** Returns a pin of the same vertices that {@code collider} carries. */
  public Pin following(Collider collider) {
    return new Pin(cloth, vertices, requireNonNull(collider, "collider"));
  }

  /** Returns the point that a {@link Pose} turns it about: the middle of its vertices' bounds. */
  public Vec3 pivot() {
    return Bounds.of(vertices.stream().map(cloth.start()::vertex)).centre();
  }
}
