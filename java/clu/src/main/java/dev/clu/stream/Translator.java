package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLU;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One translation: it calls the native translator, and finds the classes that that asks for. */
final class Translator {
  /** One more than the translator accepts, so that it refuses a larger class by name. */
  private static final int READ_LIMIT = (4 << 20) + 1;

  /** The static fields whose values are arguments, after those of the chain. */
  final List<Field> statics = new ArrayList<>();

  private final CLU clu;
  private final List<Shape> shapes;
  private final List<Shape> staticShapes = new ArrayList<>();

  /** The loaders of the values' classes, and of the classes that those led to. */
  private final Set<ClassLoader> loaders = new LinkedHashSet<>();

  /** The classes of jshell that were read, which it changes when a method is entered again. */
  private final Map<Class<?>, byte @Nullable []> snippets = new HashMap<>();

  Translator(CLU clu, List<Shape> shapes) {
    this.clu = clu;
    this.shapes = shapes;
    shapes.forEach(shape -> shape.forEachClass(this::addLoaderOf));
    addLoaderOf(Translator.class);
  }

  Translation translate(List<Request.Entry> entries, List<String> types) {
    return translate(
        this,
        shapes.stream().map(Shape::toArgument).toArray(Request.Argument[]::new),
        entries.toArray(Request.Entry[]::new),
        types.toArray(String[]::new),
        clu.supportsDoublePrecision(),
        clu.getDevice().hasQuirk("unsafe-folding"),
        clu.getDevice().hasQuirk("positive-abs"));
  }

  private static native Translation translate(
      Translator translator,
      Request.Argument[] arguments,
      Request.Entry[] entries,
      String[] types,
      boolean hasDoubles,
      boolean hidesConstants,
      boolean hidesAbsolutes);

  ElementType elementType(Translation.Type type) {
    String name = type.descriptor().substring(1, type.descriptor().length() - 1);
    return new ElementType(requireNonNull(load(name), name), type.name(), type.size());
  }

  /** Returns whether translating again would give the same, which only jshell can prevent. */
  boolean isCurrent() {
    if (snippets.isEmpty()) {
      return true;
    }
    Captures captures = new Captures(clu);
    return snippets.entrySet().stream()
            .allMatch(it -> Arrays.equals(read(it.getKey()), it.getValue()))
        && staticShapes.equals(
            statics.stream().map(field -> captures.add(Fields.value(field, null))).toList());
  }

  private void addLoaderOf(Class<?> type) {
    if (type.getClassLoader() != null) {
      loaders.add(type.getClassLoader());
    }
  }

  private @Nullable Class<?> load(String internalName) {
    for (ClassLoader loader : loaders) {
      try {
        Class<?> type = Class.forName(internalName.replace('/', '.'), false, loader);
        addLoaderOf(type);
        return type;
      } catch (ClassNotFoundException | NoClassDefFoundError ignored) {
        // The next loader may have it.
      }
    }
    return null;
  }

  /**
   * Called by the native library. No module hides its class files, and agents don't change them.
   */
  byte @Nullable [] classFile(String internalName) {
    Class<?> type = load(internalName);
    if (type == null) {
      return null;
    }
    byte[] bytes = read(type);
    if (isSnippet(type)) {
      snippets.put(type, bytes);
    }
    return bytes;
  }

  private static byte @Nullable [] read(Class<?> type) {
    String resource = "/" + type.getName().replace('.', '/') + ".class";
    try (InputStream in = type.getResourceAsStream(resource)) {
      return in == null ? null : in.readNBytes(READ_LIMIT);
    } catch (IOException e) {
      throw new CLLambdaException("the class file of " + type.getName() + " can't be read: " + e);
    }
  }

  private static boolean isSnippet(Class<?> type) {
    return type.getName().startsWith("REPL.$JShell$");
  }

  /** Called by the native library for each static field that the code reads. */
  Request.Static staticField(String className, String name) {
    Class<?> named = load(className);
    Field field = named == null ? null : find(named, name);
    if (field == null || !Modifier.isStatic(field.getModifiers())) {
      return Request.Static.refused(
          "the field " + name + " is not in the class that is running",
          "compile the program again, and restart it");
    }
    Class<?> owner = field.getDeclaringClass();
    String fullName = "the field " + owner.getSimpleName() + "." + name;
    boolean isFinal = Modifier.isFinal(field.getModifiers());
    if (name.equals("$assertionsDisabled")) {
      return Request.Static.constant(owner.getNestHost().desiredAssertionStatus() ? 0 : 1);
    } else if (!isFinal && !isSnippet(owner)) {
      // The variables of jshell are static fields, and none is final.
      return Request.Static.refused(
          fullName + " is not final", "make it final, or copy it to a local variable first");
    } else if (!field.trySetAccessible()) {
      return Request.Static.refused(
          fullName + " can't be read",
          "copy it to a local variable first, or " + Fields.howToOpen(owner));
    }
    Object value = Fields.value(field, null);
    if (isFinal && field.getType().isPrimitive()) {
      return Request.Static.constant(bitsOf(requireNonNull(value)));
    }
    Shape shape = new Captures(clu).add(value);
    shape.forEachClass(this::addLoaderOf);
    statics.add(field);
    staticShapes.add(shape);
    return new Request.Static(0, shape.toArgument(), null, "");
  }

  /** Finds a field as the JVM does: in a class, then its interfaces, then its superclass. */
  private static @Nullable Field find(Class<?> type, String name) {
    List<Class<?>> parents = new ArrayList<>(List.of(type.getInterfaces()));
    if (type.getSuperclass() != null) {
      parents.add(type.getSuperclass());
    }
    return Arrays.stream(type.getDeclaredFields())
        .filter(field -> field.getName().equals(name))
        .findFirst()
        .or(() -> parents.stream().map(it -> find(it, name)).filter(it -> it != null).findFirst())
        .orElse(null);
  }

  private static long bitsOf(Object primitive) {
    if (primitive instanceof Float number) {
      return Float.floatToRawIntBits(number);
    } else if (primitive instanceof Double number) {
      return Double.doubleToRawLongBits(number);
    } else if (primitive instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return primitive instanceof Character letter ? letter : ((Number) primitive).longValue();
  }
}
