package dev.clu.cloth.input;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Guesses what a misspelt word was meant to be. */
final class Spelling {
  /** No valid word is longer, and comparing more would only take time. */
  private static final int LONGEST = 32;

  private Spelling() {}

  static String nearest(String word, List<String> valid) {
    String start = word.substring(0, Math.min(word.length(), LONGEST)).toLowerCase(Locale.ROOT);
    return Collections.min(
        valid,
        Comparator.comparingDouble(
            other -> (double) edits(start, other) / Math.max(start.length(), other.length())));
  }

  /** Levenshtein's distance, a row of its table at a time. */
  private static int edits(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 0; i < a.length(); i++) {
      int[] above = row.clone();
      row[0] = i + 1;
      for (int j = 0; j < b.length(); j++) {
        int replaced = above[j] + (a.charAt(i) == b.charAt(j) ? 0 : 1);
        row[j + 1] = Math.min(replaced, Math.min(above[j + 1], row[j]) + 1);
      }
    }
    return row[b.length()];
  }
}
