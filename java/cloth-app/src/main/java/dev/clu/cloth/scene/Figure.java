package dev.clu.cloth.scene;

import dev.clu.cloth.model.Pose;
import dev.clu.cloth.model.Rotation;
import dev.clu.cloth.model.TriangleMesh;
import dev.clu.cloth.model.Vec3;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A mannequin, 1.75 m tall, that walks round a circle or on the spot. It starts at the origin,
 * standing still and facing along z.
 *
 * <p>Each limb is a closed shape of its own, so that joints need no skin.
 *
 * @param speed in m/s, once it is up to speed
 * @param circle the radius of its path, which turns to its left; 0 for on the spot
 */
public record Figure(double speed, double circle) {
  private static final int SECTORS = 16;

  /** The rings from a limb's equator to each of its poles. */
  private static final int RINGS = 4;

  /** The metres of two paces, and the seconds that it takes to get going. */
  private static final double CYCLE = 1.3;

  private static final double START_UP = 0.6;
  private static final double THIGH = 0.44;
  private static final double SHIN = 0.42;
  private static final double ANKLE = 0.05;

  /**
   * A capsule whose radius changes along it, and that is {@code breadth} times as wide as it is
   * deep.
   */
  private record Limb(Vec3 from, Vec3 to, double fromRadius, double toRadius, double breadth) {}

  /** Returns it at the start. */
  public TriangleMesh mesh() {
    float[] vertices = vertices(0);
    int perLimb = 2 + 2 * RINGS * SECTORS;
    IntStream.Builder corners = IntStream.builder();
    for (int first = 0; first < vertices.length / 3; first += perLimb) {
      for (int sector = 0; sector < SECTORS; sector++) {
        int a = first + 1 + sector;
        int b = first + 1 + (sector + 1) % SECTORS;
        corners.add(first).add(b).add(a);
        for (int ring = 1; ring < 2 * RINGS; ring++, a += SECTORS, b += SECTORS) {
          corners.add(a).add(b).add(b + SECTORS).add(a).add(b + SECTORS).add(a + SECTORS);
        }
        corners.add(first + perLimb - 1).add(a).add(b);
      }
    }
    return new TriangleMesh(vertices, corners.build().toArray());
  }

  /** Returns x, y and z of the mesh's vertices, so many seconds after the start. */
  public float[] vertices(double seconds) {
    double pace = Math.tanh(seconds / START_UP);
    double distance =
        speed * (seconds + START_UP * Math.log((1 + Math.exp(-2 * seconds / START_UP)) / 2));
    List<Vec3> points = new ArrayList<>();
    limbs(2 * Math.PI * distance / CYCLE, pace * Math.min(speed, 1))
        .forEach(limb -> addPoints(limb, points));
    double angle = circle > 0 ? distance / circle : 0;
    Pose pose =
        new Pose(
            new Vec3(1 - Math.cos(angle), 0, Math.sin(angle)).times(circle),
            Rotation.ofDegrees(Vec3.UP.times(Math.toDegrees(angle) % 360)));
    return Vec3.pack(points.size(), i -> pose.apply(points.get(i), Vec3.ZERO));
  }

  /**
   * Returns the limbs at a phase of the cycle, in radians, with their swing scaled by {@code
   * vigour}.
   */
  private static List<Limb> limbs(double phase, double vigour) {
    Vec3 hips = Vec3.UP.times(THIGH + SHIN + ANKLE - 0.04 * vigour * Math.pow(Math.sin(phase), 2));
    Vec3 chest = hips.plus(new Vec3(0, 0.39, 0.02 * vigour));
    Vec3 shoulders = chest.plus(Vec3.UP.times(0.11));
    List<Limb> limbs = new ArrayList<>();
    limbs.add(
        new Limb(hips.plus(Vec3.UP.times(0.04)), hips.plus(Vec3.UP.times(0.15)), 0.11, 0.095, 1.5));
    limbs.add(new Limb(hips.plus(Vec3.UP.times(0.2)), chest, 0.092, 0.115, 1.45));
    limbs.add(new Limb(shoulders, shoulders.plus(Vec3.UP.times(0.15)), 0.055, 0.045, 1));
    limbs.add(
        new Limb(
            shoulders.plus(new Vec3(0, 0.19, 0.02)),
            shoulders.plus(new Vec3(0, 0.245, 0.01)),
            0.08,
            0.095,
            0.85));
    for (int side = -1; side <= 1; side += 2) {
      double swing = side * vigour * Math.sin(phase);
      // A knee bends while its leg comes forward.
      double kneeBend =
          vigour * (0.1 + 0.85 * Math.pow(Math.max(side * Math.cos(phase + 0.45), 0), 2));
      Vec3 hip = hips.plus(Vec3.X.times(side * 0.085));
      Vec3 knee = hip.plus(hanging(0.38 * swing + 0.08 * vigour, THIGH));
      double shin = 0.38 * swing + 0.08 * vigour - kneeBend;
      Vec3 ankle = knee.plus(hanging(shin, SHIN));
      limbs.add(new Limb(hip, knee, 0.083, 0.056, 1));
      limbs.add(new Limb(knee, ankle, 0.056, 0.036, 1));
      limbs.add(new Limb(ankle, ankle.plus(hanging(1.45 + 0.6 * shin, 0.15)), 0.042, 0.03, 1.15));
      Vec3 shoulder = shoulders.plus(new Vec3(side * 0.18, -0.01, 0));
      Vec3 elbow = shoulder.plus(hanging(-0.35 * swing, 0.275)).plus(Vec3.X.times(side * 0.1));
      limbs.add(new Limb(shoulders.plus(new Vec3(side * 0.03, 0.02, 0)), shoulder, 0.06, 0.055, 1));
      limbs.add(new Limb(shoulder, elbow, 0.052, 0.04, 1));
      limbs.add(
          new Limb(
              elbow,
              elbow.plus(hanging(0.3 - 0.5 * swing, 0.32)).plus(Vec3.X.times(side * 0.11)),
              0.04,
              0.03,
              1));
    }
    return limbs;
  }

  /** Returns a vector that has swung forward from straight down by so many radians. */
  private static Vec3 hanging(double radians, double length) {
    return new Vec3(0, -Math.cos(radians), Math.sin(radians)).times(length);
  }

  private static void addPoints(Limb limb, List<Vec3> points) {
    Vec3 axis = limb.to.minus(limb.from).unit();
    Vec3 deep = (Math.abs(axis.x()) < 0.9 ? Vec3.X : Vec3.UP).cross(axis).unit();
    Vec3 wide = axis.cross(deep).times(limb.breadth);
    points.add(limb.from.minus(axis.times(limb.fromRadius)));
    for (int ring = 0; ring < 2 * RINGS; ring++) {
      boolean isFirstHalf = ring < RINGS;
      double latitude = Math.PI / 2 * (ring - RINGS + (isFirstHalf ? 1 : 0)) / RINGS;
      for (int sector = 0; sector < SECTORS; sector++) {
        double longitude = 2 * Math.PI * sector / SECTORS;
        Vec3 around = deep.times(Math.cos(longitude)).plus(wide.times(Math.sin(longitude)));
        Vec3 out = around.times(Math.cos(latitude)).plus(axis.times(Math.sin(latitude)));
        points.add(
            isFirstHalf
                ? limb.from.plus(out.times(limb.fromRadius))
                : limb.to.plus(out.times(limb.toRadius)));
      }
    }
    points.add(limb.to.plus(axis.times(limb.toRadius)));
  }
}
