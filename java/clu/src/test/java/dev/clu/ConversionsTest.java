package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.reflect.Array;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded random arguments and structs, checked against the device's own compiler. */
class ConversionsTest extends OnDevice {
  private static final List<String> INTEGERS = List.of("char", "short", "int", "long");
  private static final List<String> C_TYPES = List.of("char", "short", "int", "long", "float");
  private static final int STRUCTS = 25;

  @Test
  void aBoxedIntegerArrivesIfItFitsAndIsRefusedIfNot() {
    List<String> types = INTEGERS.stream().flatMap(type -> Stream.of(type, "u" + type)).toList();
    CLProgram program =
        build(
            types.stream()
                .map(
                    t ->
                        "kernel void to_%s(%s v, global long* out) { *out = v; }\n".formatted(t, t))
                .collect(Collectors.joining()));
    List<CLKernel> kernels =
        types.stream().map(type -> program.createKernel("to_" + type)).toList();
    CLBuffer<long[]> out = clu.createMem(CLType.LONG, 1);
    Random random = new Random(8);
    for (int i = 0; i < 4000; i++) {
      long bits = (random.nextBoolean() ? random.nextLong() : Long.MIN_VALUE) >> random.nextInt(64);
      int boxBits = 8 << random.nextInt(4);
      Number boxed =
          List.<Number>of((byte) bits, (short) bits, (int) bits, bits)
              .get(Integer.numberOfTrailingZeros(boxBits) - 3);
      int type = random.nextInt(types.size());
      int unused = 64 - (8 << type / 2);
      long value = boxed.longValue();
      long seen = type % 2 == 1 ? value << unused >>> unused : value << unused >> unused;
      boolean fits = boxBits == 64 - unused || (seen == value && (type % 2 == 0 || value >= 0));
      Throwable refusal = catchThrowable(() -> queue.launch(kernels.get(type), ONE, boxed, out));
      assertThat(refusal == null)
          .as("%s takes %s %s", types.get(type), boxed.getClass(), boxed)
          .isEqualTo(fits);
      assertThat(fits ? out.read()[0] == seen : refusal instanceof IllegalArgumentException)
          .isTrue();
    }
  }

  /** The same random structs in Java and in C, with a function for each that numbers its leaves. */
  private static final class Twins {
    final StringBuilder java = new StringBuilder("import dev.clu.*; public class Structs {\n");
    final StringBuilder c = new StringBuilder();
    private final Random random = new Random(5);

    void add(int number) {
      List<String> components = new ArrayList<>();
      StringBuilder fields = new StringBuilder();
      StringBuilder fill = new StringBuilder();
      for (int f = random.nextInt(6); f >= 0; f--) {
        boolean isNested = number > 0 && random.nextInt(5) == 0;
        String type =
            isNested
                ? "S" + random.nextInt(Math.min(number, 6))
                : C_TYPES.get(random.nextInt(C_TYPES.size()));
        int lanes = isNested ? 1 : List.of(1, 1, 1, 2, 3, 4, 8, 16).get(random.nextInt(8));
        int count = random.nextInt(3) == 0 ? 1 + random.nextInt(3) : 0;
        components.add(
            (lanes > 1 ? "@CLVector(" + lanes + ") " : "")
                + (count > 0 ? "@CLArray(" + count + ") " : "")
                + type.replace("char", "byte")
                + (lanes > 1 || count > 0 ? "[]" : "")
                + " f"
                + f);
        fields.append(
            type
                + (lanes > 1 ? lanes : "")
                + " f"
                + f
                + (count > 0 ? "[" + count + "]" : "")
                + "; ");
        for (int leaf = 0; leaf < Math.max(count, 1) * lanes; leaf++) {
          String place =
              "s->f"
                  + f
                  + (count > 0 ? "[" + leaf / lanes + "]" : "")
                  + (lanes > 1 ? ".s" + Integer.toHexString(leaf % lanes) : "");
          fill.append(
              isNested ? "n = fill" + type + "(&" + place + ", n); " : place + " = n++ % 100; ");
        }
      }
      java.append("public record S" + number + "(" + String.join(", ", components) + ") {}\n");
      c.append(
          "typedef struct { %s} S%d;\nint fillS%2$d(global S%2$d* s, int n) { %s return n; }\n"
              .formatted(fields, number, fill));
    }
  }

  @Test
  void aRandomRecordLiesAsItsStructDoes(@TempDir Path folder) throws Exception {
    assumeTrue(ModuleLayer.boot().findModule("jdk.compiler").isPresent(), "needs a JDK");
    Twins twins = new Twins();
    IntStream.range(0, STRUCTS).forEach(twins::add);
    String cases =
        IntStream.range(0, STRUCTS)
            .mapToObj(i -> "case %d: fillS%<d((global S%<d*) s + 1, 0); break;\n".formatted(i))
            .collect(Collectors.joining());
    CLKernel fill =
        build(
                twins.c
                    + "kernel void fill(global char* s, int which) { switch (which) {"
                    + cases
                    + "} }")
            .createKernel("fill");
    Path source = Files.writeString(folder.resolve("Structs.java"), twins.java + "}");
    assertThat(
            ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(
                    System.out,
                    System.err,
                    "-proc:none",
                    "-cp",
                    System.getProperty("java.class.path"),
                    source.toString()))
        .isZero();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      for (int i = 0; i < STRUCTS; i++) {
        CLBuffer<? extends Record[]> two =
            clu.createMem(CLType.of(loader.loadClass("Structs$S" + i).asSubclass(Record.class)), 2);
        queue.launch(fill, ONE, two.as(CLType.BYTE), i);
        List<Integer> leaves = new ArrayList<>();
        flatten(Array.get(two.read(), 1), leaves);
        assertThat(leaves)
            .as("S%d in %s", i, twins.java)
            .isEqualTo(IntStream.range(0, leaves.size()).mapToObj(n -> n % 100).toList());
      }
    }
  }

  private static void flatten(Object value, List<Integer> leaves)
      throws ReflectiveOperationException {
    if (value instanceof Number number) {
      leaves.add(number.intValue());
    } else if (value instanceof Record) {
      for (var component : value.getClass().getRecordComponents()) {
        flatten(component.getAccessor().invoke(value), leaves);
      }
    } else {
      for (int i = 0; i < Array.getLength(value); i++) {
        flatten(Array.get(value, i), leaves);
      }
    }
  }
}
