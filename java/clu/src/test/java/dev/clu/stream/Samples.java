package dev.clu.stream;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Seeded integers of awkward lengths and distributions. */
final class Samples {
  /** The function x → a·x + b. Composing them is associative, and doesn't commute. */
  record Affine(int a, int b) {
    Affine then(Affine next) {
      return new Affine(a * next.a, b * next.a + next.b);
    }
  }

  record Sample(String name, int[] values) {
    @Override
    public String toString() {
      return values.length + " " + name;
    }
  }

  private Samples() {}

  /** Returns random integers of each of the sizes, and each other distribution at two of them. */
  static List<Sample> all() {
    List<Sample> samples = new ArrayList<>();
    Random random = new Random(17);
    for (int size : OnEachFamily.SIZES) {
      samples.add(of("random", size, i -> random.nextInt()));
    }
    for (int size : new int[] {6145, 70_001}) {
      samples.add(of("equal", size, i -> -7));
      samples.add(of("rising", size, i -> i - 3000));
      samples.add(of("falling", size, i -> -i * 256));
      samples.add(of("skewed", size, i -> random.nextInt() >> random.nextInt(24, 32)));
      samples.add(of("with one odd byte", size, i -> i == size / 2 ? 1 << 16 : 2));
    }
    return samples;
  }

  private static Sample of(String name, int size, IntUnaryOperator element) {
    return new Sample(name, IntStream.range(0, size).map(element).toArray());
  }
}
