package dev.clu.stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.clu.OnDevice;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a device can't do is refused, with the line and a way round. */
class RefusalsTest extends OnDevice {
  /** The lambda's body stands on line 3. */
  private static final String SOURCE =
      """
      import dev.clu.stream.*; import java.util.*; import java.util.function.*;
      public class Sample { public CLFunction<Integer, Object> make() { int[] array = {1}; \
      String text = "a" + field; Function<Integer, Integer> plain = x -> x; return i -> {
      %s
      }; }
      int field; static int counter; enum Colour { RED } static class Cell { int value; }
      record Named(String name) {} static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
      %s }
      """;

  @TempDir Path folder;

  private void compile(String body, String members) throws Exception {
    Javac.compile(folder, "Sample", SOURCE.formatted(body, members), false, "-g");
  }

  @SuppressWarnings("unchecked")
  private CLStream<Object> streamOf(URLClassLoader loader) throws Exception {
    Object sample = loader.loadClass("Sample").getConstructor().newInstance();
    return CLStream.range(clu, 1)
        .map((CLFunction<Integer, Object>) sample.getClass().getMethod("make").invoke(sample));
  }

  private Throwable refusalOf(String body, String members) throws Exception {
    compile(body, members);
    try (URLClassLoader loader = Javac.loaderOf(folder)) {
      Throwable refusal = catchThrowable(streamOf(loader)::count);
      assertThat(refusal).isInstanceOf(CLLambdaException.class);
      return refusal;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          return ("n" + i).length();             | a string has no form | make the text on the host
          return text.length();                  | String.length        | make the text on the host
          return field + i;                      | the field 'field'    | to a local variable
          return counter;                        | counter is not final | make it final
          counter = i; return 0;                 | can't be changed     | a captured CLList
          array[0] = i; return 0;                | read-only            | capture a CLList
          return new Cell().value;               | Cell is not a record | records of numbers
          return new ArrayList<>().size();       | ArrayList            | records of numbers
          return new Named("a");                 | Named.name           | records of numbers
          return Colour.RED.ordinal();           | Colour               | capture its ordinal
          return plain.apply(i);                 | isn't serialisable   | CLFunction
          return factorial(i);                   | recursive            | write it as a loop
          try { return 1 / i; } finally { i++; } | 'try'                | test for the case
          throw new IllegalStateException();     | 'throw new Illegal   | marks the failure
          return i > 0 ? i : null;               | null has no form     | means 'none'
          return Math.random();                  | Math.random          | CLStream.uniform
          System.out.println(i); return 0;       | PrintStream          | local variables
          return new int[i].length;              | isn't a constant     | use a literal
          return new int[2][2].length;           | an array of arrays   | compute the index
          return new int[2];                     | returns int[2]       | @CLArray
          return new long[513].length;           | than 4096 bytes      | a CLList
          Integer j = 1; return i == j;          | by identity          | unbox
          """)
  void theMessageHasTheLineTheConstructAndAWayRound(String body, String construct, String advice)
      throws Exception {
    assertThat(refusalOf(body, "")).hasMessageContainingAll("Sample.java:3", construct, advice);
  }

  @Test
  void aRefusalInAMethodListsTheCallsThatLeadThere() throws Exception {
    assertThat(refusalOf("return shout(i);", "static int shout(int i) { return counter; }"))
        .hasMessageStartingWith("Sample.java:7: ")
        .hasMessageEndingWith("called from Sample.java:3");
  }

  @Test
  void aFunctionThatIsAClassIsToldToBeALambda() {
    CLFunction<Integer, Integer> function =
        new CLFunction<>() {
          @Override
          public Integer apply(Integer value) {
            return value;
          }
        };
    assertThatThrownBy(CLStream.range(clu, 1).map(function)::sum)
        .isInstanceOf(CLLambdaException.class)
        .hasMessageContaining("write it as a lambda; in Kotlin");
  }

  @Test
  void doublesAreRefusedWhereADeviceLacksThem() throws Exception {
    assumeFalse(clu.supportsDoublePrecision());
    assertThat(refusalOf("return (float) Math.sin(i);", ""))
        .hasMessageContainingAll("Sample.java:3", "double", "CLMath");
  }

  private static String calls(int count, String body) {
    return IntStream.range(0, count)
            .mapToObj(
                n ->
                    "static int m"
                        + n
                        + "(int i) { return "
                        + body.replace("NEXT", "m" + (n + 1))
                        + "; }")
            .collect(Collectors.joining())
        + ("static int m" + count + "(int i) { return i; }");
  }

  @Test
  @Timeout(20)
  void codePastTheLimitsIsRefusedQuickly() throws Exception {
    assertThat(refusalOf("return m0(i);", calls(1000, "NEXT(i)")))
        .hasMessageContaining("more than 32 deep");
    // With its calls inlined, this would be a thousand million additions.
    assertThat(refusalOf("return m0(i);", calls(30, "NEXT(i) + NEXT(i + 1)")))
        .hasMessageContaining("more than 50000 bytecode instructions");
  }

  @Test
  void theDeepestCallsFitASmallStack() throws Exception {
    compile("return m0(i);", calls(29, "NEXT(i) + 1"));
    try (URLClassLoader loader = Javac.loaderOf(folder)) {
      CLStream<Object> stream = streamOf(loader);
      FutureTask<String> task = new FutureTask<>(stream::explain);
      new Thread(null, task, "small", 160 << 10).start();
      assertThat(task.get()).contains("Sample_m29_");
      assertThat(stream.sum()).isEqualTo(29);
    }
  }

  @Test
  void longChainsAndLargeCapturesAreRefused() {
    CLStream<Integer> stream = CLStream.range(clu, 1);
    CLFunction<Integer, Integer> function = i -> i;
    for (int round = 0; round < 7; round++) {
      stream = stream.zip(stream, Integer::sum);
    }
    CLStream<Integer> longest = stream;
    assertThatThrownBy(() -> longest.zip(longest, Integer::sum)).hasMessageContaining("256 steps");
    for (int round = 0; round < 30; round++) {
      CLFunction<Integer, Integer> one = function;
      CLFunction<Integer, Integer> other = function;
      function = i -> one.apply(other.apply(i));
    }
    assertThatThrownBy(CLStream.range(clu, 1).map(function)::sum)
        .isInstanceOf(CLLambdaException.class)
        .hasMessageContaining("more than 8192 values");
  }

  @Test
  void aClassFileThatIsDamagedOrGoneIsRefused() throws Exception {
    compile("return factorial(i);", "");
    Path file = folder.resolve("Sample.class");
    byte[] whole = Files.readAllBytes(file);
    try (URLClassLoader loader = Javac.loaderOf(folder)) {
      CLStream<Object> stream = streamOf(loader);
      Files.write(file, Arrays.copyOf(whole, whole.length / 2));
      assertThatThrownBy(stream::count).hasMessageContainingAll("Sample", "damaged");
      Files.write(file, Arrays.copyOf(whole, 5 << 20));
      assertThatThrownBy(stream::count).hasMessageContaining("larger than 4 MiB");
      Random random = new Random(1);
      for (int round = 0; round < 500; round++) {
        byte[] damaged = whole.clone();
        damaged[random.nextInt(whole.length)] = (byte) random.nextInt();
        Files.write(file, damaged);
        assertThatThrownBy(stream::explain).isInstanceOf(CLLambdaException.class);
      }
      Files.delete(file);
      assertThatThrownBy(stream::count).hasMessageContaining("can't be found");
    }
  }
}
