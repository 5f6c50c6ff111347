package dev.clu;

import static java.util.Objects.requireNonNull;

import dev.clu.internal.BaseType;
import dev.clu.internal.StructMember;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the Java interface that {@link CLProgram#bind} takes for some kernels. */
final class InterfaceSource {
  private static final int MAX_LINE = 100;
  private static final List<String> IMPORTS =
      List.of("CLArray", "CLBuffer", "CLImage", "CLLocal", "CLRange", "CLSampler", "CLVector");

  /** A record that has been written, with what its offset must be a multiple of. */
  private record Written(String name, long alignment) {}

  private final Identifiers typeNames = Identifiers.ofJava();
  private final Map<String, Optional<Written>> structs = new HashMap<>();
  private final List<String> records = new ArrayList<>();

  private InterfaceSource() {}

  static String of(String name, List<CLKernel> kernels) {
    InterfaceSource source = new InterfaceSource();
    IMPORTS.forEach(source.typeNames::take);
    List.of("AutoCloseable", "Object", "Override").forEach(source.typeNames::take);
    String own = source.typeNames.take(name);
    Identifiers methodNames = Identifiers.ofJava();
    // A kernel called new_ must get its name before the one called new is given it.
    Map<String, String> names = new HashMap<>();
    kernels.stream()
        .map(CLKernel::getName)
        .sorted(Comparator.reverseOrder())
        .forEach(each -> names.put(each, methodNames.take(each)));
    List<String> methods =
        kernels.stream()
            .sorted(Comparator.comparing(CLKernel::getName))
            .map(kernel -> source.method(requireNonNull(names.get(kernel.getName())), kernel))
            .toList();
    List<String> members = new ArrayList<>(source.records);
    members.addAll(methods);
    members.add("  @Override\n  void close();\n");
    String body = String.join("\n", members);
    String imports =
        IMPORTS.stream()
            .filter(type -> Pattern.compile("\\b" + type + "\\b").matcher(body).find())
            .map(type -> "import dev.clu." + type + ";\n")
            .collect(Collectors.joining());
    return imports + "\npublic interface " + own + " extends AutoCloseable {\n" + body + "}\n";
  }

  private String method(String name, CLKernel kernel) {
    Identifiers names = Identifiers.ofJava();
    List<String> parameters = new ArrayList<>();
    for (CLParameter parameter : kernel.getParameters()) {
      String given =
          parameter.getName().isEmpty() ? "arg" + parameters.size() : parameter.getName();
      parameters.add(typeOf(parameter) + " " + names.take(given));
    }
    parameters.add(0, "CLRange " + names.take("range"));
    return wrap("void " + name, parameters, ";");
  }

  /** A struct that no record can stand for is passed as bytes. */
  private String typeOf(CLParameter parameter) {
    ArgumentRule rule = ArgumentRule.of(parameter);
    if (!parameter.isStruct || rule == ArgumentRule.LOCAL) {
      return DeclaredTypes.usual(parameter, "");
    }
    String name = parameter.elementName().replaceFirst("^(struct|union) ", "");
    Optional<String> record =
        structs
            .computeIfAbsent(parameter.elementName(), unused -> wholeRecord(name, parameter))
            .map(Written::name);
    return rule == ArgumentRule.STRUCT
        ? record.orElse("byte[]")
        : "CLBuffer<" + record.orElse("byte") + "[]>";
  }

  private Optional<Written> wholeRecord(String name, CLParameter parameter) {
    int known = records.size();
    Written written = record(name, parameter.members, "", 0, parameter.size);
    if (written == null) {
      records.subList(known, records.size()).clear();
    }
    return Optional.ofNullable(written);
  }

  /**
   * Writes a record for the members under {@code prefix}. Returns null if a record wouldn't have
   * their layout, as for a union or a packed struct.
   */
  private @Nullable Written record(
      String name, List<StructMember> members, String prefix, long start, long size) {
    Identifiers names = Identifiers.ofJava();
    List<String> components = new ArrayList<>();
    long end = 0;
    long alignment = 1;
    for (StructMember member : members) {
      String own =
          member.path().startsWith(prefix) ? member.path().substring(prefix.length()) : ".";
      if (own.contains(".")) {
        continue;
      }
      Written type = elementOf(member, name + capitalised(own), members);
      if (type == null || member.offset() - start != StructLayout.roundUp(end, type.alignment)) {
        return null;
      }
      String annotations =
          (member.count() > 1 ? "@CLArray(" + member.count() + ") " : "")
              + (member.lanes() > 1 ? "@CLVector(" + member.lanes() + ") " : "");
      components.add(
          annotations + type.name + (annotations.isEmpty() ? " " : "[] ") + names.take(own));
      end = member.offset() - start + member.size();
      alignment = Math.max(alignment, type.alignment);
    }
    if (components.isEmpty() || StructLayout.roundUp(end, alignment) != size) {
      return null;
    }
    String chosen = typeNames.take(capitalised(name));
    records.add(wrap("record " + chosen, components, " {}"));
    return new Written(chosen, alignment);
  }

  private @Nullable Written elementOf(StructMember member, String name, List<StructMember> all) {
    if (member.base() == BaseType.STRUCT) {
      return record(name, all, member.path() + ".", member.offset(), member.elementSize());
    }
    CLType<?> numbers = CLType.holding(member.base());
    return numbers == null
        ? null
        : new Written(numbers.arrayClass.getComponentType().getName(), member.elementSize());
  }

  /** Returns a declaration on one line if it fits, and otherwise with a line for each part. */
  private static String wrap(String head, List<String> parts, String tail) {
    String line = "  " + head + "(" + String.join(", ", parts) + ")" + tail;
    return line.length() <= MAX_LINE
        ? line + "\n"
        : "  " + head + "(\n      " + String.join(",\n      ", parts) + ")" + tail + "\n";
  }

  private static String capitalised(String name) {
    return name.isEmpty() ? name : Character.toUpperCase(name.charAt(0)) + name.substring(1);
  }
}
