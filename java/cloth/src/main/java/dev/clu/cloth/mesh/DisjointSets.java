package dev.clu.cloth.mesh;

import java.util.stream.IntStream;

/** Numbered items in sets that can be joined. A set is named by its lowest item. */
public final class DisjointSets {
  private final int[] parents;

  /** Starts with each item alone. */
  public DisjointSets(int count) {
    parents = IntStream.range(0, count).toArray();
  }

  /** Returns the name of an item's set. */
  public int find(int item) {
    int at = item;
    while (parents[at] != at) {
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  /** Joins the sets of two items. */
  public void join(int first, int second) {
    int a = find(first);
    int b = find(second);
    parents[Math.max(a, b)] = Math.min(a, b);
  }
}
