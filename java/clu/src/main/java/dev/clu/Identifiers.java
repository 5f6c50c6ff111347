package dev.clu;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Makes names of one language usable in the other, and keeps those of one scope distinct. */
final class Identifiers {
  /** The words that OpenCL C keeps for itself, and that Java allows. */
  private static final Pattern OF_OPENCL =
      Pattern.compile(
          "(u?(char|short|int|long)|half|float|double|bool|quad)\\d*|\\w+_t|__\\w*|_[A-Z]\\w*"
              + "|auto|extern|inline|register|restrict|signed|sizeof|struct|typedef|union|unsigned"
              + "|asm|typeof|vec_step|kernel|global|local|constant|generic|pipe|uniform"
              + "|read_only|write_only|read_write|NULL|NAN|INFINITY|MAXFLOAT"
              + "|(M|CL|CLK|FLT|DBL|HALF|HUGE|CHAR|INT|LONG)_[A-Z0-9_]+");

  /** The words that Java keeps for itself, or that a record or an interface can't use. */
  private static final Pattern OF_JAVA =
      Pattern.compile(
          "abstract|assert|boolean|byte|catch|class|extends|final|finally|implements|import"
              + "|instanceof|interface|native|new|null|package|permits|private|protected|public"
              + "|record|sealed|strictfp|super|synchronized|this|throws?|transient|try|var|yield|_"
              + "|char|default|double|float|for|if|int|long|short|switch|void|while"
              + "|break|case|const|continue|do|else|enum|false|goto|return|static|true|volatile"
              + "|clone|finalize|getClass|hashCode|notify|notifyAll|toString|wait");

  private final Pattern reserved;
  private final Set<String> taken = new HashSet<>();

  private Identifiers(Pattern reserved) {
    this.reserved = reserved;
  }

  static Identifiers ofOpenCl() {
    return new Identifiers(OF_OPENCL);
  }

  static Identifiers ofJava() {
    return new Identifiers(OF_JAVA);
  }

  /** Returns {@code name} in ASCII, with underscores after it if it is reserved or taken. */
  String take(String name) {
    String plain = name.replaceAll("\\W", "_").replaceFirst("^(?=\\d|$)", "_");
    StringBuilder chosen = new StringBuilder(plain);
    if (reserved.matcher(plain).matches()) {
      chosen.append('_');
    }
    while (!taken.add(chosen.toString())) {
      chosen.append('_');
    }
    return chosen.toString();
  }
}
