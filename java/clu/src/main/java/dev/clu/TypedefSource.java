package dev.clu;

import dev.clu.internal.Layout;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Writes records as the structs of OpenCL C that have the same layout. */
final class TypedefSource {
  private final StringBuilder text = new StringBuilder();
  private final Identifiers typeNames = Identifiers.ofOpenCl();
  private final Map<Class<?>, String> written = new HashMap<>();

  private TypedefSource() {}

  /** Returns the typedef of {@code struct}, after those of the records in it. */
  static String of(Layout.Struct struct) {
    TypedefSource source = new TypedefSource();
    source.write(struct);
    return source.text.toString();
  }

  /** Returns the declaration of one member, such as {@code float4 corners[3]}. */
  static String declare(Layout layout, String name) {
    return declare(layout, name, struct -> struct.type().getSimpleName());
  }

  private static String declare(
      Layout layout, String name, Function<Layout.Struct, String> structName) {
    String type =
        layout.element() instanceof Layout.Struct struct
            ? structName.apply(struct)
            : ((Layout.Scalar) layout.element()).type().getName().replace("byte", "char");
    if (!(layout instanceof Layout.Sequence array)) {
      return type + " " + name;
    }
    boolean isVector = array.lanes() > 1;
    return type
        + (isVector ? array.lanes() + " " : " ")
        + name
        + (isVector && array.count() == 1 ? "" : "[" + array.count() + "]");
  }

  /** Writes the typedef unless that has been done, and returns its name. */
  private String write(Layout.Struct struct) {
    String known = written.get(struct.type());
    if (known != null) {
      return known;
    }
    String name = typeNames.take(struct.type().getSimpleName());
    written.put(struct.type(), name);
    StringBuilder members = new StringBuilder();
    Identifiers memberNames = Identifiers.ofOpenCl();
    for (Layout.Field field : struct.fields()) {
      String member = memberNames.take(field.componentName());
      members.append("  ").append(declare(field.layout(), member, this::write)).append(";\n");
    }
    text.append(
        """
        #ifndef CLU_TYPEDEF_%1$s
        #define CLU_TYPEDEF_%1$s
        typedef struct {
        %2$s} %1$s;
        #endif
        """
            .formatted(name, members));
    return name;
  }
}
