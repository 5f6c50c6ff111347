package dev.clu.cloth.input;

import dev.clu.cloth.model.Bounds;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.Solid;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import dev.clu.cloth.scene.ClothSpec;
import dev.clu.cloth.scene.SceneSpec;
import dev.clu.cloth.scene.Shape;
import dev.clu.cloth.scene.Timing;
import dev.clu.cloth.scene.Track;
import dev.clu.cloth.scene.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads {@code [camera]} of a scene file. By default it shows the cloths, the colliders wherever
 * they go, and the floor.
 */
final class CameraTable {
  private static final double DEFAULT_YAW = 32;
  private static final double DEFAULT_PITCH = 21;

  /**
   * The width of a picture over its height, and how much larger a thing looks for each radius that
   * it is nearer.
   */
  private static final double ASPECT = 1.4;

  private static final double PERSPECTIVE = 0.24;
  private static final double MARGIN = 1.03;

  /** The moments at which a moving collider is looked for. */
  private static final int MOMENTS = 16;

  private CameraTable() {}

  /**
   * {@code isOtherCloth} says that the file's own target and radius were meant for another cloth.
   */
  static SceneSpec.View read(
      Table camera,
      boolean isOtherCloth,
      List<ClothSpec> cloths,
      World world,
      List<Track> tracks,
      int frames) {
    camera.allowing("target", "radius", "yaw", "pitch");
    List<Bounds> things =
        new ArrayList<>(cloths.stream().map(cloth -> cloth.shape().bounds()).toList());
    for (int i = 0; i < tracks.size(); i++) {
      things.addAll(places(world.colliders().get(i).solid(), tracks.get(i), frames * Timing.FRAME));
    }
    Optional<Double> floor = world.floor().map(plane -> plane.point().y());
    cloths.stream()
        .map(ClothSpec::shape)
        .filter(shape -> !shape.pins().isEmpty())
        .forEach(shape -> things.add(hanging(shape, floor)));
    Bounds all = things.stream().reduce(Bounds.EMPTY, Bounds::union);
    Vec3 ground = new Vec3(all.centre().x(), floor.orElse(all.min().y()), all.centre().z());
    Bounds shown = all.union(new Bounds(ground, ground));
    double yaw = Math.toRadians(camera.number("yaw", -360, 360, DEFAULT_YAW));
    double pitch = Math.toRadians(camera.number("pitch", 0, 85, DEFAULT_PITCH));
    // Cloth spends most of its time low down, so the view is too, unless that would crop something.
    Vec3 middle = shown.centre().minus(Vec3.UP.times(shown.size().y() / 6));
    double fitted = 0.45 * shown.size().length();
    if (radiusFor(things, middle, yaw, pitch) > fitted) {
      middle = shown.centre();
      fitted = Math.max(fitted, radiusFor(things, middle, yaw, pitch));
    }
    Vec3 target = camera.vector("target", middle);
    double radius = camera.number("radius", 1e-3, Table.MAX_COORDINATE, fitted);
    return new SceneSpec.View(
        isOtherCloth ? middle : target, isOtherCloth ? fitted : radius, yaw, pitch);
  }

  private static List<Bounds> places(Solid solid, Track track, double seconds) {
    Bounds start = solid.bounds();
    if (start.equals(Bounds.EMPTY)) {
      return List.of();
    } else if (track.equals(Track.STILL)) {
      return List.of(start);
    }
    TriangleMesh outline =
        solid instanceof Solid.Body body
            ? body.mesh()
            : TriangleMesh.of(corners(start).toList(), new int[0]);
    return IntStream.rangeClosed(0, MOMENTS)
        .mapToObj(i -> track.apply(outline, solid, Math.min(seconds, 1e6) * i / MOMENTS).bounds())
        .toList();
  }

  /** Returns about where a pinned cloth will hang. */
  private static Bounds hanging(Shape shape, Optional<Double> floor) {
    Bounds pins = Bounds.of(shape.pins().stream().map(shape::start));
    double lowest =
        Math.max(
            pins.max().y() - shape.bounds().longestSide(), floor.orElse(Double.NEGATIVE_INFINITY));
    Vec3 hem = new Vec3(pins.min().x(), lowest, pins.min().z());
    return pins.union(new Bounds(hem, hem));
  }

  /**
   * Returns the least radius at which a camera on {@code target} has all of {@code things} in its
   * picture.
   */
  private static double radiusFor(List<Bounds> things, Vec3 target, double yaw, double pitch) {
    Rotation frame = Rotation.ofDegrees(new Vec3(-Math.toDegrees(pitch), Math.toDegrees(yaw), 0));
    return things.stream()
        .flatMap(CameraTable::corners)
        .map(corner -> corner.minus(target))
        .mapToDouble(
            p ->
                MARGIN * Math.max(Math.abs(p.dot(frame.x())) / ASPECT, Math.abs(p.dot(frame.y())))
                    + PERSPECTIVE * p.dot(frame.z()))
        .max()
        .orElseThrow();
  }

  private static Stream<Vec3> corners(Bounds box) {
    return IntStream.range(0, 8)
        .mapToObj(new Solid.Box(box.centre(), box.size(), Rotation.NONE)::corner);
  }
}
