package dev.clu.cloth.export;

import dev.clu.cloth.draw.Picture;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** 255 colours for a picture, by median cut, and the nearest of them to any colour. */
final class Palette {
  static final int SIZE = 255;

  /** Colours are looked up with these many bits a channel. */
  private static final int BITS = 6;

  /**
   * The most pixels of one colour that are counted. Without a limit, the backdrop would take most
   * of the palette.
   */
  private static final int MOST_VOTES = 400;

  private static final int[] SHIFTS = {16, 8, 0};

  /** As 0xRRGGBB. */
  final int[] colours;

  /**
   * A cache of the nearest palette index plus 1 for each quantised colour, or 0 if it isn't known
   * yet.
   */
  private final byte[] nearest = new byte[1 << (3 * BITS)];

  /** Colours that will share a palette entry, with the channel along which they differ most. */
  private record Group(List<Integer> members, int widestShift, double spread) {
    static Group of(List<Integer> members) {
      Group best = new Group(members, 0, 0);
      for (int shift : SHIFTS) {
        double mean = mean(members, shift);
        double spread =
            members.stream()
                .mapToDouble(colour -> Math.pow(channel(colour, shift) - mean, 2))
                .sum();
        best = spread > best.spread ? new Group(members, shift, spread) : best;
      }
      return best;
    }
  }

  Palette(Picture picture) {
    Map<Integer, Integer> votes = new HashMap<>();
    List<Integer> voters =
        Arrays.stream(picture.pixels())
            .filter(pixel -> votes.merge(pixel, 1, Integer::sum) <= MOST_VOTES)
            .boxed()
            .toList();
    PriorityQueue<Group> groups =
        new PriorityQueue<>(Comparator.comparingDouble(group -> -group.spread));
    groups.add(Group.of(voters));
    while (groups.size() < SIZE && groups.element().spread > 0) {
      Group widest = groups.remove();
      double mean = mean(widest.members, widest.widestShift);
      widest.members.stream()
          .collect(Collectors.partitioningBy(colour -> channel(colour, widest.widestShift) < mean))
          .values()
          .forEach(half -> groups.add(Group.of(half)));
    }
    colours =
        groups.stream()
            .mapToInt(
                group ->
                    Arrays.stream(SHIFTS)
                        .map(shift -> (int) Math.round(mean(group.members, shift)) << shift)
                        .sum())
            .toArray();
  }

  int indexOf(int colour) {
    int coarse = 0;
    for (int shift : SHIFTS) {
      coarse = coarse << BITS | channel(colour, shift) >> (Byte.SIZE - BITS);
    }
    if (nearest[coarse] == 0) {
      nearest[coarse] =
          (byte)
              (1
                  + IntStream.range(0, colours.length)
                      .boxed()
                      .min(Comparator.comparingInt(i -> distance(colours[i], colour)))
                      .orElseThrow());
    }
    return Byte.toUnsignedInt(nearest[coarse]) - 1;
  }

  /** Returns the sum of the squared differences of the channels. */
  static int distance(int a, int b) {
    int sum = 0;
    for (int shift : SHIFTS) {
      int difference = channel(a, shift) - channel(b, shift);
      sum += difference * difference;
    }
    return sum;
  }

  private static double mean(List<Integer> colours, int shift) {
    return colours.stream().mapToInt(colour -> channel(colour, shift)).average().orElse(0);
  }

  private static int channel(int colour, int shift) {
    return colour >> shift & 0xff;
  }
}
