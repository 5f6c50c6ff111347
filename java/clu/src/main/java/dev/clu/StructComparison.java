package dev.clu;

import dev.clu.internal.BaseType;
import dev.clu.internal.Layout;
import dev.clu.internal.StructMember;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Compares a record with the struct that a parameter takes. Their sizes must be equal, and a
 * component that has a namesake among the members must agree with it in offset and type.
 */
final class StructComparison {
  private final CLParameter parameter;
  private final StructLayout record;
  private final Map<String, StructMember> members = new HashMap<>();

  StructComparison(CLParameter parameter, StructLayout record) {
    this.parameter = parameter;
    this.record = record;
    parameter.members.forEach(member -> members.put(member.path(), member));
  }

  /** Returns the first difference that matters, or null if there is none. */
  @Nullable String difference() {
    String difference = differenceIn(record, "", 0);
    return difference != null || record.size() == parameter.size
        ? difference
        : "the record has %s bytes and the struct %s".formatted(record.size(), parameter.size);
  }

  /** Returns the difference, and then both layouts on lines of their own. */
  String explain() {
    List<String> lines = new ArrayList<>();
    lines.add(String.valueOf(difference()));
    lines.add("  " + parameter.elementName() + " in OpenCL C, " + parameter.size + " bytes:");
    parameter.members.forEach(member -> lines.add(line(member.offset(), declare(member))));
    lines.add("  " + record.type().getSimpleName() + " in Java, " + record.size() + " bytes:");
    list(record, "", 0, lines);
    return String.join("\n", lines);
  }

  private @Nullable String differenceIn(Layout.Struct struct, String prefix, int start) {
    for (Layout.Field field : struct.fields()) {
      String path = prefix + field.componentName();
      StructMember member = members.get(path);
      String difference = member == null ? null : compare(field, start + field.offset(), member);
      if (difference != null) {
        return difference;
      }
    }
    return null;
  }

  private @Nullable String compare(Layout.Field field, int offset, StructMember member) {
    String path = member.path();
    if (offset != member.offset()) {
      return "'%s' is at offset %s in the record and %s in the struct"
          .formatted(path, offset, member.offset());
    }
    if (field.layout().element() instanceof Layout.Struct inner) {
      String difference = differenceIn(inner, path + ".", offset);
      // The padding at the end of one nested struct may be spelled out after it.
      boolean isOneStruct =
          CLType.holding(member.base()) == null
              && member.count() == 1
              && field.layout() instanceof Layout.Struct;
      if (difference != null || (isOneStruct && inner.size() <= member.size())) {
        return difference;
      }
    }
    String sizes =
        field.layout().size() == member.size()
            ? ""
            : " (%s and %s bytes)".formatted(field.layout().size(), member.size());
    return hasType(field.layout(), member)
        ? null
        : "the record has '%s', but the struct '%s'%s"
            .formatted(TypedefSource.declare(field.layout(), path), declare(member), sizes);
  }

  /**
   * Only the numbers count, and not how they are grouped: three floats in a record or an array may
   * stand for a {@code float3}. Bytes stand for anything, and an {@code int} for a pixel.
   */
  private static boolean hasType(Layout layout, StructMember member) {
    CLType<?> numbers = CLType.holding(member.base());
    if (numbers == null || isMadeOf(layout, byte.class)) {
      return layout.size() == member.size();
    } else if (member.base().size == 1 && member.lanes() == 4 && isMadeOf(layout, int.class)) {
      return layout.size() == member.size();
    }
    long three = 3L * numbers.getSize();
    long four = 4L * numbers.getSize();
    boolean isThreeForFour =
        Math.min(layout.size(), member.size()) == three
            && Math.max(layout.size(), member.size()) == four;
    return isMadeOf(layout, numbers.arrayClass.getComponentType())
        && (layout.size() == member.size() || isThreeForFour);
  }

  private static boolean isMadeOf(Layout layout, Class<?> primitive) {
    return layout.element() instanceof Layout.Struct struct
        ? struct.fields().stream().allMatch(field -> isMadeOf(field.layout(), primitive))
        : layout.element() instanceof Layout.Scalar scalar && scalar.type() == primitive;
  }

  private static void list(Layout.Struct struct, String prefix, int start, List<String> lines) {
    for (Layout.Field field : struct.fields()) {
      String path = prefix + field.componentName();
      lines.add(line(start + field.offset(), TypedefSource.declare(field.layout(), path)));
      if (field.layout().element() instanceof Layout.Struct inner) {
        list(inner, path + ".", start + field.offset(), lines);
      }
    }
  }

  private static String declare(StructMember member) {
    String type =
        member.base() == BaseType.UNKNOWN
            ? "(" + member.size() + " bytes)"
            : member.base().name().toLowerCase(Locale.ROOT);
    return type
        + (member.lanes() > 1 ? String.valueOf(member.lanes()) : "")
        + " "
        + member.path()
        + (member.count() > 1 ? "[" + member.count() + "]" : "");
  }

  private static String line(long offset, String declaration) {
    return String.format(Locale.ROOT, "%8d  %s", offset, declaration);
  }
}
