package dev.clu.cloth.mesh;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Numbered items, sorted into groups. Group g has {@code items[starts[g]]} up to the next start.
 */
public final class Grouping {
  public final int[] starts;
  public final int[] items;

  public Grouping(int groups, int count, IntUnaryOperator groupOf) {
    starts = new int[groups + 1];
    IntStream.range(0, count).forEach(item -> starts[groupOf.applyAsInt(item) + 1]++);
    Arrays.parallelPrefix(starts, Integer::sum);
    items = new int[count];
    int[] next = starts.clone();
    IntStream.range(0, count).forEach(item -> items[next[groupOf.applyAsInt(item)]++] = item);
  }
}
