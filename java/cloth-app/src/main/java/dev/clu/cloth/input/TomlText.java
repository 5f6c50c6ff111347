package dev.clu.cloth.input;

import dev.clu.cloth.model.Vec3;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tomlj.Toml;
import org.tomlj.TomlArray;
import org.tomlj.TomlTable;

/** Writes the tables of a scene as TOML, which the parser can't do once they have been changed. */
final class TomlText {
  /**
   * A table that can be changed. Its values are numbers, flags, text, vectors, sections, and lists
   * of those.
   */
  static final class Section {
    final Map<String, Object> entries = new LinkedHashMap<>();

    static Section of(TomlTable table) {
      Section section = new Section();
      table.entrySet().forEach(entry -> section.put(entry.getKey(), changeable(entry.getValue())));
      return section;
    }

    private static Object changeable(Object value) {
      if (value instanceof TomlArray array) {
        return array.toList().stream().map(Section::changeable).toList();
      }
      return value instanceof TomlTable table ? of(table) : value;
    }

    Section put(String key, Object value) {
      entries.put(key, value);
      return this;
    }

    /** Returns the section under a key, which it adds if need be. */
    Section table(String key) {
      return (Section) entries.computeIfAbsent(key, absent -> new Section());
    }

    /** Puts an empty section under a key, and returns it. */
    Section replace(String key) {
      entries.remove(key);
      return table(key);
    }

    List<Section> list(String key) {
      return sectionsIn(entries.getOrDefault(key, List.of()));
    }
  }

  private TomlText() {}

  /** Every key is one that the reader has allowed, so none needs quotes. */
  static String of(Section scene) {
    StringBuilder plain = new StringBuilder();
    StringBuilder tables = new StringBuilder();
    scene.entries.forEach(
        (key, value) -> {
          if (value instanceof Section section) {
            tables.append("\n[" + key + "]\n" + pairs(section, "\n") + "\n");
          } else if (value instanceof List<?>) {
            sectionsIn(value)
                .forEach(
                    section -> tables.append("\n[[" + key + "]]\n" + pairs(section, "\n") + "\n"));
          } else {
            plain.append(key + " = " + inline(value) + "\n");
          }
        });
    return plain.append(tables).toString().stripLeading();
  }

  private static List<Section> sectionsIn(Object list) {
    return ((List<?>) list).stream().map(Section.class::cast).toList();
  }

  private static String pairs(Section section, String separator) {
    return section.entries.entrySet().stream()
        .map(entry -> entry.getKey() + " = " + inline(entry.getValue()))
        .collect(Collectors.joining(separator));
  }

  private static String inline(Object value) {
    if (value instanceof Section section) {
      return "{" + pairs(section, ", ") + "}";
    } else if (value instanceof List<?> list) {
      return list.stream().map(TomlText::inline).collect(Collectors.joining(", ", "[", "]"));
    } else if (value instanceof Vec3 vector) {
      return inline(List.of(vector.x(), vector.y(), vector.z()));
    }
    return value instanceof String text ? "\"" + Toml.tomlEscape(text) + "\"" : value.toString();
  }
}
