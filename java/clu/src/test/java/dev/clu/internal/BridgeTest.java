package dev.clu.internal;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds the Java classes to what the native library assumes about them. The lines have the forms of
 * {@code rust/jni/src/bridge/manifest.rs}.
 */
class BridgeTest {
  /** The library's class files, by the names of their classes. */
  private static final Map<String, byte[]> CLASS_FILES = new TreeMap<>();

  private static final List<String> DECLARED = new ArrayList<>();
  private static List<String> assumed;

  @BeforeAll
  static void describeBothSides() throws Exception {
    NativeLibrary.require();
    assumed = List.of(NativeLibrary.describeBridge());
    Path root = Path.of(Handle.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    try (FileSystem jar = Files.isDirectory(root) ? null : FileSystems.newFileSystem(root)) {
      readClassFiles(jar == null ? root : jar.getPath("/"));
    }
    for (String name : CLASS_FILES.keySet()) {
      // These need java.desktop or Java 22, and have nothing to do with the native library.
      if (!name.contains("Picture") && !name.contains("CLSegments")) {
        describe(name, Class.forName(name.replace('/', '.'), false, Handle.class.getClassLoader()));
      }
    }
  }

  private static void readClassFiles(Path root) throws IOException {
    try (Stream<Path> files = Files.walk(root.resolve("dev"))) {
      for (Path file : files.filter(each -> each.toString().endsWith(".class")).toList()) {
        String name = root.relativize(file).toString().replace('\\', '/').replace(".class", "");
        CLASS_FILES.put(name, Files.readAllBytes(file));
      }
    }
  }

  private static void describe(String name, Class<?> type) {
    for (Method method : type.getDeclaredMethods()) {
      String prefix = name + "." + method.getName();
      if (Modifier.isNative(method.getModifiers())) {
        assertThat(Modifier.isStatic(method.getModifiers())).as("%s is static", prefix).isTrue();
        String result = method.getReturnType().descriptorString();
        DECLARED.add("native " + prefix + parameters(method) + " " + result);
      } else {
        MethodType shape =
            MethodType.methodType(method.getReturnType(), method.getParameterTypes());
        DECLARED.add("method " + prefix + shape.descriptorString());
      }
    }
    for (Executable constructor : type.getDeclaredConstructors()) {
      DECLARED.add("constructor " + name + parameters(constructor));
    }
    for (var field : type.getDeclaredFields()) {
      DECLARED.add(
          "field " + name + "." + field.getName() + " " + field.getType().descriptorString());
    }
    if (type.isEnum()) {
      Stream<String> constants = Arrays.stream(type.getEnumConstants()).map(Object::toString);
      DECLARED.add("enum " + name + " " + constants.collect(joining(", ")));
    }
  }

  private static String parameters(Executable executable) {
    return Arrays.stream(executable.getParameters())
        .map(parameter -> parameter.getType().descriptorString() + " " + parameter.getName())
        .collect(joining(", ", "(", ")"));
  }

  private static List<String> natives(List<String> lines) {
    return lines.stream().filter(line -> line.startsWith("native ")).toList();
  }

  @Test
  void eachNativeMethodHasAnExportWithTheSameParametersAndResult() {
    assertThat(natives(DECLARED))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(natives(assumed));
  }

  @Test
  void eachConstructorFieldMethodAndEnumThatRustUsesIsThere() {
    assertThat(assumed)
        .anyMatch(line -> line.startsWith("enum "))
        .filteredOn(line -> !DECLARED.contains(line))
        .isEmpty();
  }

  @Test
  void theInternalPackageUsesNothingOfThePublicOne() {
    assertThat(CLASS_FILES.keySet())
        .filteredOn(name -> name.startsWith("dev/clu/internal/"))
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThat(new String(CLASS_FILES.get(name), StandardCharsets.ISO_8859_1))
                    .as(name)
                    .doesNotContainPattern("dev/clu/[A-Z]"));
  }
}
