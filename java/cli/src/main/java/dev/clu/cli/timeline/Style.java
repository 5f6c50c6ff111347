package dev.clu.cli.timeline;

import dev.clu.CLSpan;
import java.util.regex.Pattern;

/** The timeline's colours, and how it fits users' names in. */
final class Style {
  static final int PAPER = 0xffffff;
  static final int LANE = 0xf4f5f7;
  static final int GRID = 0xd9dce1;
  static final int INK = 0x1d2330;
  static final int FAINT_INK = 0x667085;

  /** What can't be seen, or can't be put in XML. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\ufffe\\uffff]");

  private Style() {}

  /** Each is light enough for {@link #INK} to be read on it. */
  static int colourOf(CLSpan.Kind kind) {
    return switch (kind) {
      case KERNEL -> 0x4fc08d;
      case TRANSFER -> 0x5fa8ee;
      case BUILD -> 0xf2a541;
      case CACHE_HIT -> 0xf0dc6b;
      case ALLOCATION -> 0xc79be8;
      case CALL -> 0x8ad4dd;
      case WAIT -> 0xf09a9a;
      case SETUP -> 0xcdb99c;
      case SECTION -> 0xc3c9d4;
      case MEMORY -> 0x9aa5e0;
    };
  }

  /** Returns as much of {@code name} as fits in {@code width} pixels, which may be nothing. */
  static String fit(String name, double width) {
    int room = (int) (width / Canvas.CHARACTER_WIDTH);
    String shown = name;
    if (name.codePointCount(0, name.length()) > room) {
      shown = room < 5 ? "" : name.substring(0, name.offsetByCodePoints(0, room - 2)) + "..";
    }
    return UNPRINTABLE.matcher(shown).replaceAll("?");
  }
}
