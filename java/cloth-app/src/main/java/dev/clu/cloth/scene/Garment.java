package dev.clu.cloth.scene;

import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Triangle;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.List;

/** Cloth of any shape: a particle at each vertex of a model's surface. */
public record Garment(Model model, List<Integer> pins, double spacing, Bounds bounds)
    implements Shape {
  public static Garment of(Model model, List<Integer> pins) {
    TriangleMesh surface = model.surface();
    // The side of a square that two of the triangles would fill.
    double area = surface.triangles().mapToDouble(Triangle::area).average().orElseThrow();
    return new Garment(model, pins, Math.sqrt(2 * area), surface.bounds());
  }

  @Override
  public int particles() {
    return model.surface().vertexCount();
  }

  @Override
  public Garment withPins(List<Integer> other) {
    return new Garment(model, other, spacing, bounds);
  }

  @Override
  public Vec3 start(int particle) {
    return model.surface().vertex(particle);
  }
}
