package dev.clu.cloth.geometry;

import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A mesh with its long edges halved until none is left. Whether an edge is halved depends on it
 * alone, so neighbours agree and no cracks open.
 */
public final class Refinement {
  /** About the most triangles that refining may add. */
  private static final int BUDGET = 200_000;

  /** A point of the fine mesh, as a mixture of three vertices of the coarse one. */
  public record Blend(int a, int b, int c, Vec3 weights) {
    /** Returns the mixture of a value that the coarse vertices have. */
    public Vec3 of(IntFunction<Vec3> value) {
      return value
          .apply(a)
          .times(weights.x())
          .plus(value.apply(b).times(weights.y()))
          .plus(value.apply(c).times(weights.z()));
    }
  }

  /** A fine point, with its weights in the coarse triangle that is being cut. */
  private record Corner(int point, Vec3 weights) {}

  private final TriangleMesh coarse;
  private final double longestEdge;
  private final List<Blend> blends = new ArrayList<>();
  private final List<Vec3> points = new ArrayList<>();
  private final Map<Long, Integer> midpoints = new HashMap<>();
  private final IntStream.Builder corners = IntStream.builder();
  private final TriangleMesh fine;

  /** Edges stay longer than {@code wantedEdge} if there would otherwise be too many triangles. */
  public Refinement(TriangleMesh coarse, double wantedEdge) {
    this.coarse = coarse;
    double squares = coarse.triangles().mapToDouble(t -> Math.pow(t.longestEdge(), 2)).sum();
    longestEdge = Math.max(wantedEdge, 2 * Math.sqrt(squares / BUDGET));
    for (int vertex = 0; vertex < coarse.vertexCount(); vertex++) {
      add(new Blend(vertex, vertex, vertex, Vec3.X));
    }
    for (int first = 0; first < 3 * coarse.triangleCount(); first += 3) {
      cut(
          first,
          new Corner(coarse.at(first), Vec3.X),
          new Corner(coarse.at(first + 1), Vec3.UP),
          new Corner(coarse.at(first + 2), Vec3.Z));
    }
    fine = TriangleMesh.of(points, corners.build().toArray());
  }

  public TriangleMesh mesh() {
    return fine;
  }

  public Blend blend(int point) {
    return blends.get(point);
  }

  private int add(Blend blend) {
    blends.add(blend);
    points.add(blend.of(coarse::vertex));
    return points.size() - 1;
  }

  private void cut(int first, Corner a, Corner b, Corner c) {
    double longest = length(a, b);
    if (length(b, c) > longest || length(c, a) > longest) {
      cut(first, b, c, a);
    } else if (longest > longestEdge) {
      Vec3 weights = a.weights.plus(b.weights).times(0.5);
      long edge =
          (long) Math.min(a.point, b.point) * Integer.MAX_VALUE + Math.max(a.point, b.point);
      Blend blend =
          new Blend(coarse.at(first), coarse.at(first + 1), coarse.at(first + 2), weights);
      Corner middle = new Corner(midpoints.computeIfAbsent(edge, unseen -> add(blend)), weights);
      cut(first, a, middle, c);
      cut(first, middle, b, c);
    } else {
      corners.add(a.point).add(b.point).add(c.point);
    }
  }

  private double length(Corner from, Corner to) {
    return points.get(from.point).distanceTo(points.get(to.point));
  }
}
