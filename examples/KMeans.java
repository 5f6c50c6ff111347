package examples;

import dev.clu.CLU;
import dev.clu.stream.CLList;
import dev.clu.stream.CLStream;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;

/** Finds the centres of three clouds of points by k-means, on the device and in plain Java. */
public final class KMeans {
  record Point(int x, int y) {
    /** Returns the index of the nearest centre. */
    int nearest(Point[] centres) {
      int best = 0;
      for (int i = 1; i < centres.length; i++) {
        if (squaredDistance(centres[i]) < squaredDistance(centres[best])) {
          best = i;
        }
      }
      return best;
    }

    int squaredDistance(Point to) {
      return (x - to.x) * (x - to.x) + (y - to.y) * (y - to.y);
    }
  }

  /** The sum of the points that are nearest to one centre. */
  record Cluster(int centre, int count, long x, long y) {
    static Cluster of(Point point, Point[] centres) {
      return new Cluster(point.nearest(centres), 1, point.x, point.y);
    }

    Cluster plus(Cluster other) {
      return new Cluster(centre, count + other.count, x + other.x, y + other.y);
    }

    Point mean() {
      return new Point(Math.round((float) x / count), Math.round((float) y / count));
    }
  }

  private KMeans() {}

  public static void main(String[] args) {
    Point[] clouds = {new Point(0, 0), new Point(300, 100), new Point(100, 400)};
    Random random = new Random(1);
    Point[] points = new Point[600_000];
    for (int i = 0; i < points.length; i++) {
      Point cloud = clouds[i % clouds.length];
      points[i] = new Point(cloud.x + random.nextInt(-90, 91), cloud.y + random.nextInt(-90, 91));
    }
    Point[] start = {new Point(0, 0), new Point(50, 0), new Point(0, 50)};
    try (CLU clu = CLU.open();
        CLList<Point> list = CLList.of(clu, points)) {
      System.out.println("device " + settle(start, centres -> onDevice(list.stream(), centres)));
    }
    System.out.println("Java   " + settle(start, centres -> inJava(points, centres)));
  }

  private static Point[] onDevice(CLStream<Point> points, Point[] centres) {
    CLStream<Cluster> singles = points.map(point -> Cluster.of(point, centres));
    Point[] moved = new Point[centres.length];
    Arrays.setAll(
        moved,
        i -> singles.filter(it -> it.centre == i).reduce(Cluster::plus).orElseThrow().mean());
    return moved;
  }

  private static Point[] inJava(Point[] points, Point[] centres) {
    Cluster[] sums = new Cluster[centres.length];
    for (Point point : points) {
      Cluster single = Cluster.of(point, centres);
      sums[single.centre] = sums[single.centre] == null ? single : sums[single.centre].plus(single);
    }
    return Arrays.stream(sums).map(Cluster::mean).toArray(Point[]::new);
  }

  /** Moves the centres until they stay where they are. */
  private static List<Point> settle(Point[] start, Function<Point[], Point[]> move) {
    Point[] centres = start;
    for (Point[] moved = move.apply(start); !Arrays.equals(moved, centres); ) {
      centres = moved;
      moved = move.apply(centres);
    }
    return List.of(centres);
  }
}
