package dev.clu.cloth.solver;

import dev.clu.cloth.mesh.Corners;
import dev.clu.cloth.mesh.Edges;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.SpringFabric;

/**
 * The springs of a mesh, in newtons and metres: one along each edge, and then one across each pair
 * of neighbouring triangles. At length l, spring s pulls with {@code rates[s] * l - preloads[s]}.
 */
final class MeshSprings {
  /**
   * The greatest stiffness of a sliver triangle's edge and of a hinge, relative to a square's edge.
   */
  private static final double STIFFEST_EDGE = 8;

  private static final double STIFFEST_HINGE = 1;

  /** The sine of the angle below which two triangles lie in one plane. */
  private static final double FLAT = 0.03;

  /** The two particles of each spring. */
  final int[] ends;

  final double[] rates;
  final double[] preloads;

  /** The part of each spring's rate that is damped. The terms for flat hinges are not. */
  final double[] elasticRates;

  /** The length of the threads that each spans. */
  final double[] threadLengths;

  private final TriangleMesh mesh;
  private final Edges edges;
  private final SpringFabric fabric;

  MeshSprings(TriangleMesh mesh, SpringFabric fabric) {
    this.mesh = mesh;
    this.fabric = fabric;
    edges = new Edges(mesh);
    // An edge of k triangles has k - 1 hinges, so there is a spring for each side.
    int count = 3 * mesh.triangleCount();
    ends = new int[2 * count];
    rates = new double[count];
    preloads = new double[count];
    elasticRates = new double[count];
    threadLengths = new double[count];
    int next = edges.count();
    for (int edge = 0; edge < edges.count(); edge++) {
      addEdge(edge);
      for (int which = 1; which < edges.sideCount(edge); which++) {
        addHinge(next++, edges.side(edge, which - 1), edges.side(edge, which));
      }
    }
  }

  /**
   * Area over length squared gives squares and equilateral triangles the fabric's stiffness. An
   * edge that faces right angles is the diagonal of a rectangle, and resists only shear.
   */
  private void addEdge(int edge) {
    int a = mesh.at(edges.side(edge, 0));
    int b = mesh.at(Corners.next(edges.side(edge, 0)));
    double length = distance(a, b);
    double share = 0;
    double cotangents = 0;
    for (int which = 0; which < edges.sideCount(edge); which++) {
      int side = edges.side(edge, which);
      Vec3 tip = mesh.vertex(Corners.opposite(mesh, side));
      double area = mesh.triangle(side / 3).area();
      share += area / (length * length);
      cotangents += mesh.vertex(a).minus(tip).dot(mesh.vertex(b).minus(tip)) / (2 * area);
    }
    double diagonal = 4 * fabric.shear() / fabric.stretch() * share;
    double weight = Math.min(Math.min(share, STIFFEST_EDGE), Math.max(0.75 * cotangents, diagonal));
    addSpring(edge, a, b, weight * fabric.stretch(), length);
  }

  /** Joins c and d, the far corners of two triangles on the edge from a to b. */
  private void addHinge(int spring, int side, int otherSide) {
    int a = mesh.at(side);
    int b = mesh.at(Corners.next(side));
    int c = Corners.opposite(mesh, side);
    int d = Corners.opposite(mesh, otherSide);
    Vec3 axis = mesh.vertex(b).minus(mesh.vertex(a));
    Wing one = Wing.of(mesh.vertex(c).minus(mesh.vertex(a)), axis);
    Wing two = Wing.of(mesh.vertex(d).minus(mesh.vertex(a)), axis);
    double perRadianSquared = 2 * fabric.bend() * axis.length() / (one.height() + two.height());
    double sine = one.out.unit().cross(two.out.unit()).length();
    double stiffest = STIFFEST_HINGE * fabric.stretch();
    double threads = Math.min(distance(c, a) + distance(a, d), distance(c, b) + distance(b, d));
    if (sine > FLAT || one.out.dot(two.out) > 0) {
      double radiansPerMetre = distance(c, d) / (one.height() * two.height() * sine + 1e-30);
      addSpring(
          spring,
          c,
          d,
          Math.min(perRadianSquared * radiansPerMetre * radiansPerMetre, stiffest),
          threads);
      return;
    }
    // A slight bend doesn't change the length of a spring across a flat hinge. But the angle is a
    // weighted sum of the four positions, and its square a sum of six springs of no rest length.
    double onC = 1 / one.height();
    double onD = 1 / two.height();
    double onB = -one.along * onC - two.along * onD;
    double onA = -onB - onC - onD;
    double largest = Math.max(Math.max(Math.abs(onA), Math.abs(onB)), Math.max(onC, onD));
    double scale = Math.min(perRadianSquared, stiffest / (largest * largest));
    addSpring(spring, c, d, 0, threads);
    rates[spring] -= scale * onC * onD;
    rates[edges.edgeOf(side)] -= scale * onA * onB;
    for (int first : new int[] {side, otherSide}) {
      double onTip = first == side ? onC : onD;
      int toTip = Corners.next(first);
      rates[edges.edgeOf(toTip)] -= scale * onTip * (mesh.at(toTip) == a ? onA : onB);
      rates[edges.edgeOf(Corners.next(toTip))] -= scale * onTip * (mesh.at(first) == a ? onA : onB);
    }
  }

  /** A triangle's tip: how far along its hinge, from 0 to 1, and the way out from there. */
  private record Wing(double along, Vec3 out) {
    static Wing of(Vec3 tip, Vec3 axis) {
      double along = tip.dot(axis) / axis.dot(axis);
      return new Wing(along, tip.minus(axis.times(along)));
    }

    double height() {
      return out.length();
    }
  }

  private void addSpring(int spring, int from, int to, double rate, double threadLength) {
    ends[2 * spring] = from;
    ends[2 * spring + 1] = to;
    rates[spring] += rate;
    preloads[spring] = rate * distance(from, to);
    elasticRates[spring] = rate;
    threadLengths[spring] = threadLength;
  }

  private double distance(int from, int to) {
    return mesh.vertex(from).distanceTo(mesh.vertex(to));
  }
}
