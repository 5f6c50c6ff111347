package dev.clu.cloth.model;

import java.util.Arrays;
import java.util.List;

/**
 * Stitches that each join a vertex of one cloth to a vertex of another, or of the same.
 *
 * <p>A scene's stitches are drawn tight at its start, at 1 m/s, until the two vertices of each are
 * one thickness apart. Gravity starts once they are.
 */
public record Seam(
    Cloth first, List<Integer> firstVertices, Cloth second, List<Integer> secondVertices) {
  /** Checks that the two lists are as long, and that each stitch has two vertices of the cloths. */
  @SuppressWarnings("ReferenceEquality") // A simulation tells cloths apart by identity.
  public Seam {
    firstVertices = List.copyOf(firstVertices);
    secondVertices = List.copyOf(secondVertices);
    if (firstVertices.size() != secondVertices.size()) {
      throw new IllegalArgumentException(
          "a seam needs as many vertices on each side, but has "
              + firstVertices.size()
              + " and "
              + secondVertices.size());
    }
    Checks.vertices("the seam", firstVertices, first);
    Checks.vertices("the seam", secondVertices, second);
    for (int i = 0; i < firstVertices.size(); i++) {
      if (first == second && firstVertices.get(i).equals(secondVertices.get(i))) {
        throw new IllegalArgumentException(
            "the seam joins vertex " + firstVertices.get(i) + " to itself");
      }
    }
  }

  /** Returns a seam that joins each of the first vertices to the second that is in its place. */
  public static Seam of(Cloth first, int[] firstVertices, Cloth second, int[] secondVertices) {
    return new Seam(
        first,
        Arrays.stream(firstVertices).boxed().toList(),
        second,
        Arrays.stream(secondVertices).boxed().toList());
  }
}
