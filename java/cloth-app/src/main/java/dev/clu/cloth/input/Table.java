package dev.clu.cloth.input;

import static java.util.Objects.requireNonNull;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.model.Vec3;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlParseError;
import org.tomlj.TomlParseResult;
import org.tomlj.TomlPosition;
import org.tomlj.TomlTable;

/** A table of a scene file. It hands out checked values, and refuses others with file and line. */
final class Table {
  /**
   * The largest coordinate in metres, or speed in m/s. A float can't resolve a cloth that is much
   * further from the origin.
   */
  static final double MAX_COORDINATE = 1e4;

  private final String file;
  private final String title;
  private final int line;
  private final TomlTable values;
  private final boolean isVersion2;

  private Table(String file, String title, int line, TomlTable values, boolean isVersion2) {
    this.isVersion2 = isVersion2;
    this.file = file;
    this.title = title;
    this.line = line;
    this.values = values;
  }

  static Table parse(String file, String text) {
    TomlParseResult parsed;
    try {
      parsed = Toml.parse(text);
    } catch (RuntimeException e) {
      // The parser can trip while it recovers from a mistake inside { }, and then loses the line.
      throw new Failure(file + " is not valid TOML; look for a mistake in a table in { }");
    }
    if (parsed.hasErrors()) {
      TomlParseError error = parsed.errors().get(0);
      throw Failure.at(file, error.position().line(), String.valueOf(error.getMessage()));
    }
    return new Table(file, "the scene", 1, parsed, Long.valueOf(2).equals(parsed.get("version")));
  }

  /** Returns whether its file is of version 2 of the format. */
  boolean isVersion2() {
    return isVersion2;
  }

  TomlTable values() {
    return values;
  }

  /** Does {@link #allowing(String...)}, with more keys in version 2. */
  Table allowing(List<String> inVersion2, String... keys) {
    if (isVersion2) {
      return allowing(Stream.concat(Stream.of(keys), inVersion2.stream()).toArray(String[]::new));
    }
    forbid("needs 'version = 2' at the top of the file", inVersion2.toArray(String[]::new));
    return allowing(keys);
  }

  /**
   * Returns what {@code make} gives. If the library refuses a value there, that is a mistake at
   * {@code key}.
   */
  <T> T checking(String key, Supplier<T> make) {
    try {
      return make.get();
    } catch (IllegalArgumentException e) {
      throw mistake(key, "can't be used: " + e.getMessage());
    }
  }

  /** Refuses any other key, and names the nearest of these. */
  Table allowing(String... keys) {
    List<String> valid = List.of(keys);
    Optional<String> unknown =
        values.keySet().stream()
            .filter(key -> !valid.contains(key))
            .min(Comparator.comparingInt(this::lineOf));
    if (unknown.isPresent()) {
      String key = unknown.get();
      throw Failure.at(
          file,
          lineOf(key),
          title
              + " has no key '"
              + key
              + "'; the nearest is '"
              + Spelling.nearest(key, valid)
              + "'. Its keys are "
              + String.join(", ", valid));
    }
    return this;
  }

  boolean has(String key) {
    return values.contains(List.of(key));
  }

  void require(String... keys) {
    for (String key : keys) {
      if (!has(key)) {
        throw Failure.at(file, line, title + " needs '" + key + "'");
      }
    }
  }

  /** Refuses the first of {@code keys} that is present. */
  void forbid(String reason, String... keys) {
    for (String key : keys) {
      if (has(key)) {
        throw mistake(key, reason);
      }
    }
  }

  Failure mistake(String key, String problem) {
    return Failure.at(file, lineOf(key), "'" + key + "' " + problem);
  }

  /** Returns the table under a key, or an empty one if the key is absent. */
  Table table(String key) {
    TomlTable table = value(key, TomlTable.class, "a table, such as [" + key + "]");
    return new Table(
        file, "[" + key + "]", lineOf(key), table != null ? table : Toml.parse(""), isVersion2);
  }

  boolean hasList(String key) {
    return values.get(List.of(key)) instanceof TomlArray;
  }

  List<Table> tables(String key) {
    String kind = "a list of tables, each under [[" + key + "]]";
    TomlArray array = value(key, TomlArray.class, kind);
    List<Table> tables = new ArrayList<>();
    for (int i = 0; array != null && i < array.size(); i++) {
      if (!(array.get(i) instanceof TomlTable table)) {
        throw mistake(key, "must be " + kind);
      }
      tables.add(
          new Table(file, "[[" + key + "]]", array.inputPositionOf(i).line(), table, isVersion2));
    }
    return tables;
  }

  boolean flag(String key, boolean otherwise) {
    return Objects.requireNonNullElse(value(key, Boolean.class, "true or false"), otherwise);
  }

  @Nullable String text(String key) {
    return value(key, String.class, "text in quotes");
  }

  /** Returns the choice whose {@code toString} is given, in any letter case. */
  <T> T choice(String key, T[] choices, T otherwise) {
    String text = text(key);
    List<String> names = Arrays.stream(choices).map(String::valueOf).toList();
    int index = text == null ? -1 : names.indexOf(text.toLowerCase(Locale.ROOT));
    if (text != null && index < 0) {
      throw mistake(
          key,
          "can't be \""
              + text
              + "\"; the nearest is \""
              + Spelling.nearest(text, names)
              + "\". The choices are "
              + String.join(", ", names));
    }
    return index < 0 ? otherwise : choices[index];
  }

  /** Returns the place among {@code names} of the one under a key, which must be there. */
  int indexOf(String key, List<String> names) {
    require(key);
    String text = requireNonNull(text(key));
    if (!names.contains(text)) {
      throw mistake(
          key,
          "can't be \""
              + text
              + "\"; "
              + (names.isEmpty()
                  ? "nothing of that kind has a name"
                  : "the nearest is \"" + Spelling.nearest(text, names) + "\""));
    }
    return names.indexOf(text);
  }

  int integer(String key, int least, int most, int otherwise) {
    Long value = value(key, Long.class, "a whole number from " + least + " to " + most);
    return value == null ? otherwise : (int) checked(key, value, least, most);
  }

  double number(String key, double least, double most, double otherwise) {
    Number value = value(key, Number.class, "a number " + range(least, most));
    return value == null ? otherwise : checked(key, value, least, most);
  }

  /** Returns a list of numbers, of {@code count} unless that is 0; null if there is none. */
  double @Nullable [] numbers(String key, int count, double least, double most) {
    String kind = "a list of " + (count > 0 ? count + " " : "") + "numbers in brackets";
    TomlArray array = value(key, TomlArray.class, kind);
    if (array == null) {
      return null;
    } else if ((count > 0 && array.size() != count)
        || !array.toList().stream().allMatch(Number.class::isInstance)) {
      throw mistake(key, "must be " + kind);
    }
    return array.toList().stream()
        .mapToDouble(value -> checked(key, (Number) value, least, most))
        .toArray();
  }

  Vec3 vector(String key, Vec3 otherwise) {
    return vector(key, -MAX_COORDINATE, MAX_COORDINATE, otherwise);
  }

  Vec3 vector(String key, double least, double most, Vec3 otherwise) {
    double[] xyz = numbers(key, 3, least, most);
    return xyz == null ? otherwise : new Vec3(xyz[0], xyz[1], xyz[2]);
  }

  private double checked(String key, Number value, double least, double most) {
    if (!(value.doubleValue() >= least && value.doubleValue() <= most)) {
      throw mistake(key, "must be " + range(least, most) + ", but is " + value);
    }
    return value.doubleValue();
  }

  private static String range(double least, double most) {
    return "from " + plain(least) + " to " + plain(most);
  }

  private static String plain(double number) {
    return new BigDecimal(number, new MathContext(7)).stripTrailingZeros().toPlainString();
  }

  private <T> @Nullable T value(String key, Class<T> type, String kind) {
    Object value = values.get(List.of(key));
    if (value != null && !type.isInstance(value)) {
      throw mistake(key, "must be " + kind + ", but is " + describe(value));
    }
    return type.cast(value);
  }

  private static String describe(Object value) {
    if (value instanceof TomlTable) {
      return "a table";
    } else if (value instanceof TomlArray) {
      return "a list";
    }
    return value instanceof String ? "the text \"" + value + "\"" : value.toString();
  }

  private int lineOf(String key) {
    TomlPosition position = values.inputPositionOf(List.of(key));
    return position != null ? position.line() : line;
  }
}
