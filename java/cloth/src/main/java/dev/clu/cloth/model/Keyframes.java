package dev.clu.cloth.model;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A motion that goes evenly from each key to the next. It rests before the first and after the
 * last.
 *
 * @param keys at least one, in the order of their times
 */
public record Keyframes(List<Key> keys) {
  private static final double LATEST = 1e6;

  /**
   * A pose at one moment.
   *
   * @param time in seconds from the start
   * @param degrees the turns about x, y and z, in that order. They may pass 360.
   */
  public record Key(double time, Vec3 shift, Vec3 degrees) {
    /** Checks the values. */
    public Key {
      Checks.range("time", time, 0, LATEST);
      Checks.near("shift", shift);
      Checks.near("degrees", degrees);
    }
  }

  /** Checks the order. */
  public Keyframes {
    keys = List.copyOf(keys);
    if (keys.isEmpty()) {
      throw new IllegalArgumentException("a motion needs a key");
    }
    for (int i = 1; i < keys.size(); i++) {
      if (keys.get(i).time <= keys.get(i - 1).time) {
        throw new IllegalArgumentException(
            "keys must be in the order of their times, but "
                + keys.get(i).time
                + " s follows "
                + keys.get(i - 1).time
                + " s");
      }
    }
  }

  /** Returns the pose so many seconds after the start. */
  public Pose at(double seconds) {
    Key wanted = new Key(Math.min(Math.max(seconds, 0), LATEST), Vec3.ZERO, Vec3.ZERO);
    int found = Collections.binarySearch(keys, wanted, Comparator.comparingDouble(Key::time));
    int next = found >= 0 ? found : -found - 1;
    Key from = keys.get(Math.max(next - 1, 0));
    Key to = keys.get(Math.min(next, keys.size() - 1));
    double share = to.time > from.time ? (wanted.time - from.time) / (to.time - from.time) : 0;
    return new Pose(
        from.shift.towards(to.shift, share),
        Rotation.ofDegrees(from.degrees.towards(to.degrees, share)));
  }
}
