package dev.clu.cloth.model;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A piece of fabric, with a particle at each vertex of its mesh. It is immutable, so each {@code
 * with} method returns another cloth; give pins, seams and the scene the last of them.
 */
public final class Cloth {
  private final TriangleMesh rest;
  private final TriangleMesh start;
  private final Vec3 grain;
  private final Fabric fabric;
  private final double thickness;
  private final Vec3 velocity;
  private final double tearStrain;

  private Cloth(
      TriangleMesh rest,
      TriangleMesh start,
      Vec3 grain,
      Fabric fabric,
      double thickness,
      Vec3 velocity,
      double tearStrain) {
    this.rest = rest;
    this.start = start;
    this.grain = Checks.direction("grain", grain);
    this.fabric = requireNonNull(fabric, "fabric");
    this.thickness = Checks.range("thickness", thickness, 0, 1);
    this.velocity = Checks.near("velocity", velocity);
    this.tearStrain = Checks.range("tearStrain", tearStrain, 0.01, Double.POSITIVE_INFINITY);
  }

  private static void requireWhole(TriangleMesh rest) {
    rest.requireUsable();
    BitSet used = new BitSet();
    for (int t = 0; t < rest.triangleCount(); t++) {
      if (!(rest.triangle(t).area() > 1e-18)) {
        throw new IllegalArgumentException("triangle " + t + " of the cloth has no area");
      }
      IntStream.range(3 * t, 3 * t + 3).map(rest::at).forEach(used::set);
    }
    if (used.nextClearBit(0) < rest.vertexCount()) {
      throw new IllegalArgumentException(
          "vertex " + used.nextClearBit(0) + " of the cloth is in no triangle");
    }
  }

  /**
   * Returns a cloth that starts at rest, is 2 mm thick and never tears. Its warp runs down the
   * mesh, or along z if that lies level. Triangles are joined only where they share vertices.
   *
   * @throws IllegalArgumentException if a triangle has no area, or a vertex is in no triangle
   */
  public static Cloth of(TriangleMesh mesh, Fabric fabric) {
    requireWhole(mesh);
    return new Cloth(
        mesh, mesh, usualGrain(mesh), fabric, 0.002, Vec3.ZERO, Double.POSITIVE_INFINITY);
  }

  /** Returns the grain that {@link #of} gives a mesh. */
  public static Vec3 usualGrain(TriangleMesh mesh) {
    double level = mesh.triangles().mapToDouble(t -> Math.abs(t.normal().y()) / 2).sum();
    return level > 0.9 * mesh.triangles().mapToDouble(Triangle::area).sum() ? Vec3.Z : Vec3.UP;
  }

  /**
   * Returns a flat sheet with the sides {@code across} and {@code down} from {@code corner}, and
   * its warp along the second. Vertex (column, row) has the index {@code row * columns + column}.
   */
  public static Cloth sheet(
      Vec3 corner, Vec3 across, Vec3 down, int columns, int rows, Fabric fabric) {
    Checks.range(
        "the number of a sheet's rows and of its columns",
        Math.min(columns, rows),
        2,
        TriangleMesh.MAX_VERTICES);
    Checks.range(
        "the number of a sheet's vertices", (double) columns * rows, 4, TriangleMesh.MAX_VERTICES);
    IntFunction<Vec3> vertex =
        i ->
            corner
                .plus(across.times(i % columns / (columns - 1.0)))
                .plus(down.times(Math.floorDiv(i, columns) / (rows - 1.0)));
    int[] corners =
        IntStream.range(0, columns * (rows - 1))
            .filter(first -> first % columns < columns - 1)
            .flatMap(
                first ->
                    IntStream.of(0, columns, 1, columns + 1, 1, columns).map(step -> first + step))
            .toArray();
    return of(new TriangleMesh(Vec3.pack(columns * rows, vertex), corners), fabric).withGrain(down);
  }

  /**
   * Returns its shape when nothing stretches it. However curved that is, the fabric was woven flat.
   */
  public TriangleMesh rest() {
    return rest;
  }

  /** Returns the same triangles, with their vertices where they are at the start. */
  public TriangleMesh start() {
    return start;
  }

  /** Returns the direction that the warp follows, as nearly as it can, in each triangle at rest. */
  public Vec3 grain() {
    return grain;
  }

  /** Returns what it is made of at the start. */
  public Fabric fabric() {
    return fabric;
  }

  /** Returns its thickness in metres, half of which lies on each side of the particles. */
  public double thickness() {
    return thickness;
  }

  /** Returns its velocity at the start. */
  public Vec3 velocity() {
    return velocity;
  }

  /** Returns the strain of an edge at which its triangles tear; infinite if they never do. */
  public double tearStrain() {
    return tearStrain;
  }

  /** Returns it with its vertices starting at other x, y and z. */
  public Cloth withStart(float[] positions) {
    TriangleMesh moved = rest.withVertices(positions);
    moved.requireUsable();
    return new Cloth(rest, moved, grain, fabric, thickness, velocity, tearStrain);
  }

  /** Returns it with another grain. */
  public Cloth withGrain(Vec3 other) {
    return new Cloth(rest, start, other, fabric, thickness, velocity, tearStrain);
  }

  /** Returns it with another thickness. */
  public Cloth withThickness(double other) {
    return new Cloth(rest, start, grain, fabric, other, velocity, tearStrain);
  }

  /** Returns it with another velocity at the start. */
  public Cloth withVelocity(Vec3 other) {
    return new Cloth(rest, start, grain, fabric, thickness, other, tearStrain);
  }

  /** Returns it with another strain at which it tears. */
  public Cloth withTearStrain(double other) {
    return new Cloth(rest, start, grain, fabric, thickness, velocity, other);
  }
}
