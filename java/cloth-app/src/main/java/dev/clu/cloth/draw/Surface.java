package dev.clu.cloth.draw;

import dev.clu.CLBuffer;
import dev.clu.CLKernel;
import dev.clu.cloth.device.Workspace;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.Garment;
import dev.clu.cloth.scene.Sheet;
import dev.clu.cloth.solver.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** All the triangles that are drawn, on the stage: first the cloth's, then the colliders'. */
final class Surface {
  /**
   * The longest edge that is wanted, in stage units. Lighting is computed at the vertices, so
   * triangles must be small.
   */
  static final double LONGEST_EDGE = 0.025;

  /** The strain that is shown as red, in cloth that doesn't tear. */
  private static final double FULL_STRAIN = 0.05;

  /** One cloth, with where its points and its triangles start. */
  private record Piece(
      ClothSpec cloth,
      Follower follower,
      int firstPoint,
      int firstTriangle,
      int triangles,
      double longestSide) {}

  final int clothPoints;
  final int pointCount;
  final int clothTriangles;
  final int triangleCount;
  final CLBuffer<float[]> points;
  final CLBuffer<float[]> normals;
  final CLBuffer<int[]> corners;

  /**
   * The ambient occlusion of each of the cloth's points: the fraction of the sky that its front and
   * its back can see past the folds.
   */
  final CLBuffer<float[]> skyVisibility;

  /** The cloth's points at rest, as fractions of their cloth's longest side. */
  final CLBuffer<float[]> rest;

  /**
   * The strain of each of the cloth's triangles, if {@link #update} was asked for it. At 1 it is
   * red, and past that a hole.
   */
  final CLBuffer<float[]> strains;

  /** The colour at each of the cloth's points, as linear light; negative for the tartan. */
  final CLBuffer<float[]> dyes;

  /**
   * How far colliders are drawn behind their place. Flat cloth between two particles cuts the
   * corner of a collider, which would otherwise show through.
   */
  final float depthBias;

  private final Workspace workspace;
  private final Run run;
  private final StageTransform transform;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<ColliderMesh> colliders;
  private final CLKernel measureStrain;

  /** The time at which the colliders were last placed. */
  private double placedAt;

  Surface(Workspace workspace, Run run, StageTransform transform) {
    this.workspace = workspace;
    this.run = run;
    this.transform = transform;
    IntStream.Builder allCorners = IntStream.builder();
    List<TriangleMesh> meshes = new ArrayList<>();
    int point = 0;
    int triangle = 0;
    for (ClothSpec cloth : run.scene().cloths()) {
      Follower follower =
          cloth.shape() instanceof Sheet sheet
              ? new SheetFollower(workspace, sheet, transform)
              : new MeshFollower(workspace, ((Garment) cloth.shape()).model().surface(), transform);
      TriangleMesh mesh = follower.rest();
      meshes.add(mesh);
      pieces.add(
          new Piece(
              cloth, follower, point, triangle, mesh.triangleCount(), mesh.bounds().longestSide()));
      addCorners(mesh, point, allCorners);
      point += mesh.vertexCount();
      triangle += mesh.triangleCount();
    }
    clothPoints = point;
    clothTriangles = triangle;
    colliders = ColliderMesh.of(run.scene(), transform);
    for (ColliderMesh collider : colliders) {
      addCorners(collider.mesh(), point, allCorners);
      point += collider.mesh().vertexCount();
      triangle += collider.mesh().triangleCount();
    }
    pointCount = point;
    triangleCount = triangle;
    points = workspace.floats(4L * pointCount);
    normals = workspace.floats(4L * pointCount);
    corners = workspace.ints(allCorners.build().toArray());
    skyVisibility = workspace.floats(2L * clothPoints);
    skyVisibility.fill(new float[] {1});
    rest = workspace.floats(3L * clothPoints);
    dyes = workspace.floats(3L * clothPoints);
    IntStream.range(0, pieces.size()).forEach(i -> describe(pieces.get(i), meshes.get(i)));
    strains = workspace.floats(clothTriangles);
    double gap =
        pieces.stream().mapToDouble(piece -> piece.cloth.shape().gap()).max().orElseThrow();
    depthBias = (float) (0.004 + 0.9 * gap * transform.scale());
    measureStrain = workspace.kernel(Follower.FILE, "measure_strain");
    placeColliders(collider -> true);
  }

  private static void addCorners(TriangleMesh mesh, int firstPoint, IntStream.Builder corners) {
    IntStream.range(0, 3 * mesh.triangleCount())
        .forEach(corner -> corners.add(firstPoint + mesh.at(corner)));
  }

  /** Writes what never changes about a cloth's points. */
  private void describe(Piece piece, TriangleMesh mesh) {
    int count = mesh.vertexCount();
    rest.write(
        3L * piece.firstPoint,
        Vec3.pack(count, i -> mesh.vertex(i).times(1 / piece.longestSide)),
        0,
        3 * count);
    Integer colour = piece.cloth.colour();
    Vec3 dye =
        colour == null
            ? Vec3.all(-1)
            : new Vec3(linear(colour >> 16), linear(colour >> 8), linear(colour));
    dyes.write(3L * piece.firstPoint, Vec3.pack(count, i -> dye), 0, 3 * count);
  }

  private static double linear(int channel) {
    return Math.pow((channel & 0xff) / 255.0, 2);
  }

  private void placeColliders(Predicate<ColliderMesh> isDue) {
    placedAt = run.seconds();
    long offset = 4L * clothPoints;
    for (ColliderMesh collider : colliders) {
      float[] ownPoints = new float[4 * collider.mesh().vertexCount()];
      if (isDue.test(collider)) {
        float[] ownNormals = new float[ownPoints.length];
        collider.place(placedAt, ownPoints, ownNormals);
        points.write(offset, ownPoints, 0, ownPoints.length);
        normals.write(offset, ownNormals, 0, ownNormals.length);
      }
      offset += ownPoints.length;
    }
  }

  boolean tears() {
    return pieces.stream().anyMatch(piece -> piece.cloth.tears());
  }

  /** Queues the move of the cloth to where the particles now are, and moves the colliders. */
  void update(boolean needsStrains) {
    if (placedAt != run.seconds()) {
      placeColliders(ColliderMesh::moves);
    }
    for (int i = 0; i < pieces.size(); i++) {
      Piece piece = pieces.get(i);
      piece.follower.follow(run.particles(i), this, piece.firstPoint);
      if (needsStrains || tears()) {
        workspace.launch(
            measureStrain,
            Workspace.covering(piece.triangles),
            points,
            rest,
            (float) (piece.longestSide * transform.scale()),
            corners,
            piece.firstTriangle,
            piece.triangles,
            piece.follower instanceof SheetFollower,
            (float) (piece.cloth.tears() ? piece.cloth.tearStrain() : FULL_STRAIN),
            piece.cloth.tears(),
            strains);
      }
    }
  }
}
