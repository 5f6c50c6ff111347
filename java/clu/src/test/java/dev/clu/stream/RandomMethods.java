package dev.clu.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Writes the Java source of a class of random methods, from {@code forms.txt}. */
final class RandomMethods {
  private static final Pattern HOLE = Pattern.compile("([#@])([a-zA-Z])(?:->(\\w+))?");

  /** A variable that any method may use, and what it adds to the result. */
  private record Local(String name, String declaration, String hash) {}

  private static final List<Local> LOCALS =
      List.of(
          new Local("i", "", "i"),
          new Local("j", "", "j"),
          new Local("l", "", "l"),
          new Local("f", "", "Float.floatToIntBits(f)"),
          new Local("g", "float g = j; ", "Float.floatToIntBits(g)"),
          new Local("d", "double d = f * 1.1; ", "Double.doubleToLongBits(d)"),
          new Local("z", "boolean z = i < j; ", "(z ? 1 : 0)"),
          new Local("p", "Point p = new Point(f, j, (byte) i); ", "p.hashCode()"),
          new Local("a", "int[] a = {i, j, 2, 3}; ", "total(a)"),
          new Local("b", "int[] b = {4, 5, j, i}; ", "total(b)"));

  /** What a device can compute exactly as Java does. */
  record Abilities(boolean hasDoubles, boolean hasSubnormals, boolean dividesExactly) {
    boolean allow(char kind, String form) {
      boolean needsDoubles = (kind + "").equalsIgnoreCase("d") || form.matches(".*[#@]d.*");
      return (hasDoubles || !needsDoubles)
          && (hasSubnormals || !form.startsWith("_"))
          && (dividesExactly || !form.startsWith("~"));
    }
  }

  private final Abilities abilities;
  private final Map<Character, List<String>> forms = new HashMap<>();
  private final Random random;

  /** The variables in scope, each as the letter of its type and its name. */
  private final List<String> variables = new ArrayList<>();

  private int names;

  RandomMethods(long seed, Abilities abilities) throws IOException {
    this.abilities = abilities;
    random = new Random(seed);
    for (String line : resource("forms.txt").lines().toList()) {
      if (line.matches("\\w .*") && abilities.allow(line.charAt(0), line.substring(2))) {
        forms
            .computeIfAbsent(line.charAt(0), kind -> new ArrayList<>())
            .add(line.substring(2).replaceFirst("^[~_]", ""));
      }
    }
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = RandomMethods.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  /**
   * Returns the class {@code Batch}. Its method {@code function} takes arrays of inputs of one
   * length, n, and returns a function whose argument k calls method k / n on input k % n.
   */
  String batch(int methods) throws IOException {
    StringBuilder code = new StringBuilder();
    StringBuilder cases = new StringBuilder();
    for (int number = 0; number < methods; number++) {
      code.append(method("method" + number));
      cases.append("case %s -> method%1$s(i, j, l, f);\n".formatted(number));
    }
    code.append(
        """
        public static CLFunction<Integer, Long> function(int[] ints, long[] longs, float[] floats) {
          return k -> {
            int n = ints.length, i = ints[k %% n], j = ints[(k * 7 + 3) %% n];
            long l = longs[k %% n];
            float f = floats[k %% n];
            return switch (k / n) { %s default -> 0L; };
          };
        }
        """
            .formatted(cases));
    return resource("batch.txt")
        .replace("FLUSHES", String.valueOf(!abilities.hasSubnormals))
        .replace("METHODS", code);
  }

  /**
   * Returns a method whose result depends on every variable that it names. Most are a few
   * operations, because a driver takes ten times as long over one with nested statements.
   */
  private String method(String name) {
    variables.clear();
    variables.addAll(List.of("ii", "ij", "ll", "ff", "fg", "dd", "zz", "pp", "aa", "ab"));
    boolean isLarge = random.nextInt(12) == 0;
    String kinds = abilities.hasDoubles ? "iiillffdz" : "iiillffz";
    char kind = kinds.charAt(random.nextInt(kinds.length()));
    String body =
        isLarge
            ? statements(2 + random.nextInt(3), 2)
            : fill("\n@" + kind + " = #" + kind + ";\n", 0, 2);
    StringBuilder start = new StringBuilder();
    StringBuilder end = new StringBuilder();
    for (Local local : LOCALS) {
      if (Pattern.compile("\\b" + local.name + "\\b").matcher(body).find()) {
        start.append(local.declaration);
        end.append("h = h * 31 + " + local.hash + "; ");
      }
    }
    return "static long %s(int i, int j, long l, float f) {\nlong h = 0; %s%s%sreturn h;\n}\n"
        .formatted(name, start, body, end);
  }

  private String statements(int count, int depth) {
    StringBuilder code = new StringBuilder();
    for (int i = 0; i < count; i++) {
      String form = pick(forms.get('s'));
      while (depth <= 0 && form.contains("#s")) {
        form = pick(forms.get('s'));
      }
      code.append('\n').append(fill(form, depth, 2));
    }
    return code + "\n";
  }

  private String expression(char kind, int depth, int statementDepth) {
    if (depth <= 0 || random.nextInt(8) == 0) {
      boolean isConstant = kind != 'z' && random.nextInt(4) == 0;
      return isConstant ? pick(forms.get(Character.toUpperCase(kind))) : variable(kind);
    }
    String form = pick(forms.get(kind));
    // No jump may leave a switch expression, so its statements are those without any.
    return "(" + fill(form.replace("#s", "@i = #i;"), statementDepth, depth - 1) + ")";
  }

  private String fill(String form, int statementDepth, int depth) {
    int scope = variables.size();
    Matcher holes = HOLE.matcher(form.replace("$", "v" + names++));
    String code =
        holes.replaceAll(
            hole -> {
              char kind = hole.group(2).charAt(0);
              String declared = hole.group(3);
              String text =
                  hole.group(1).equals("@")
                      ? variable(kind)
                      : kind == 's'
                          ? statements(1 + random.nextInt(2), statementDepth - 1)
                          : Character.isUpperCase(kind)
                              ? pick(forms.get(kind))
                              : expression(kind, depth, statementDepth);
              if (declared != null) {
                variables.add(kind + declared);
              }
              return Matcher.quoteReplacement(text);
            });
    variables.subList(scope, variables.size()).clear();
    return code;
  }

  private String variable(char kind) {
    return pick(variables.stream().filter(each -> each.charAt(0) == kind).toList()).substring(1);
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
