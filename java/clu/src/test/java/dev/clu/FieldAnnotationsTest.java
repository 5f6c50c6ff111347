package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Records as Kotlin compiles them, with their annotations on the fields alone. */
class FieldAnnotationsTest {
  /** Makes javac put an annotation where Kotlin does. The real one replaces it at run time. */
  private static final String STAND_IN =
      """
      package dev.clu;
      import java.lang.annotation.*;
      @Retention(RetentionPolicy.RUNTIME) @Target(ElementType.FIELD)
      public @interface %s { int value(); }
      """;

  private static final String BODY =
      """
      import dev.clu.*;
      public record Body(@CLVector(3) float[] position, float mass, @CLArray(5) int[] links) {}
      """;

  @Test
  void theAnnotationsMayStandOnFields() {
    assertThat(List.of(CLVector.class, CLArray.class))
        .allSatisfy(
            type ->
                assertThat(type.getAnnotation(Target.class).value()).contains(ElementType.FIELD));
  }

  @Test
  void annotationsOnFieldsGiveTheLayout(@TempDir Path folder) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
    arguments.add(Files.writeString(folder.resolve("Body.java"), BODY).toString());
    for (String name : List.of("CLVector", "CLArray")) {
      arguments.add(
          Files.writeString(folder.resolve(name + ".java"), STAND_IN.formatted(name)).toString());
    }
    assumeTrue(ToolProvider.findFirst("javac").isPresent(), "this runtime has no compiler");
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, arguments.toArray(String[]::new))).isZero();

    URL[] path = {folder.toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(path, CLVector.class.getClassLoader())) {
      Class<?> body = loader.loadClass("Body");
      assertThat(body.getRecordComponents()[0].getAnnotations()).isEmpty();
      assertThat(CLType.of(body.asSubclass(Record.class)).toSource())
          .contains("float3 position;\n  float mass;\n  int links[5];");
    }
  }
}
