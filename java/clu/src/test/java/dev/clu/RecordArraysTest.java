package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.internal.RecordArrays;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Long arrays of records go through method handles, which must behave as reflection does. */
@SuppressWarnings("ArrayRecordComponent") // Vectors and C arrays are arrays.
class RecordArraysTest {
  private record Numbers(byte b, double d, short s, long l, float f, int i) {}

  private record Nested(
      byte kind,
      @CLVector(3) float[] position,
      Numbers numbers,
      @CLArray(20) @CLVector(3) short[] corners,
      @CLArray(2) Numbers[] links,
      @CLVector(2) long... rest) {}

  private record Runs(
      @CLArray(33) byte[] b,
      @CLArray(33) short[] s,
      @CLArray(33) int[] i,
      @CLArray(33) long[] l,
      @CLArray(9) @CLVector(4) float[] f,
      @CLArray(33) double[] d) {}

  private record Checked(int value) {
    Checked {
      if (value == 1) {
        throw new ArithmeticException("one");
      } else if (value == 2) {
        throw new AssertionError("two");
      }
    }
  }

  private record Holder(@CLVector(2) int[] pair, @CLArray(1) Checked[] inner) {}

  @ParameterizedTest
  @ValueSource(classes = {Numbers.class, Nested.class, Runs.class})
  void handlesAgreeWithReflection(Class<?> record) {
    assertHandlesAgreeWithReflection(record);
  }

  @ParameterizedTest
  @CsvSource({"long, 125", "long, 127", "byte, 254"})
  void theWidestRecordsAreConverted(String type, int count, @TempDir Path folder) throws Exception {
    assumeTrue(ToolProvider.findFirst("javac").isPresent(), "this runtime has no compiler");
    String source =
        IntStream.range(0, count)
            .mapToObj(i -> type + " c" + i)
            .collect(Collectors.joining(", ", "record Wide(", ") {}"));
    String file = Files.writeString(folder.resolve("Wide.java"), source).toString();
    ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
    assertThat(javac.run(System.out, System.err, "-proc:none", file)).isZero();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      assertHandlesAgreeWithReflection(loader.loadClass("Wide"));
    }
  }

  @Test
  void aLongArrayInARecordKeepsItsPlaceAndByteOrder() {
    record Run(byte before, @CLArray(40) int[] values) {}
    int[] values = IntStream.range(1, 41).toArray();
    ByteBuffer bytes = allocate(164);
    StructLayout.of(Run.class).write(bytes, 0, new Run((byte) 0, values));
    assertThat(IntStream.range(1, 41).map(i -> bytes.getInt(4 * i)).toArray()).isEqualTo(values);
    assertThat(((Run) StructLayout.of(Run.class).read(bytes, 0)).values()).isEqualTo(values);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, RecordArrays.MAX_REFLECTED_BYTES})
  @SuppressWarnings("NullAway") // Nulls are the mistake under test.
  void mistakesInWhatIsWrittenAreNamed(int count) {
    Checked[] inner = {new Checked(0)};
    assertThatThrownBy(() -> write(null, count))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("the records to write include a null");
    assertThatThrownBy(() -> write(new Holder(null, inner), count))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("Holder.pair");
    assertThatThrownBy(() -> write(new Holder(new int[2], new Checked[1]), count))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("the records to write include a null");
    assertThatThrownBy(() -> write(new Holder(new int[3], inner), count))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("Holder.pair must have 2 elements, but has 3");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, RecordArrays.MAX_REFLECTED_BYTES})
  void aRecordsOwnChecksKeepTheirExceptions(int count) {
    RecordArrays arrays = new RecordArrays(StructLayout.of(Checked.class));
    ByteBuffer bytes = allocate(count * Integer.BYTES);
    assertThatThrownBy(() -> arrays.read(bytes.putInt(0, 1), new Checked[count], 0, count))
        .isInstanceOf(ArithmeticException.class)
        .hasMessage("one");
    assertThatThrownBy(() -> arrays.read(bytes.putInt(0, 2), new Checked[count], 0, count))
        .isInstanceOf(IllegalStateException.class)
        .hasRootCauseMessage("two");
  }

  private static void write(Holder holder, int count) {
    StructLayout layout = StructLayout.of(Holder.class);
    Holder[] holders = new Holder[count];
    Arrays.fill(holders, holder);
    new RecordArrays(layout).write(allocate(count * layout.size()), holders, 0, count);
  }

  private static void assertHandlesAgreeWithReflection(Class<?> record) {
    StructLayout layout = StructLayout.of(record);
    int size = layout.size();
    int count = RecordArrays.MAX_REFLECTED_BYTES / size + 1;
    ByteBuffer noise = allocate(count * size);
    new Random(1).nextBytes(noise.array());
    Object[] records = new Object[1 + count];
    new RecordArrays(layout).read(noise, records, 1, count);

    ByteBuffer expected = allocate(count * size);
    ByteBuffer afterReading = allocate(count * size);
    for (int i = 0; i < count; i++) {
      layout.write(expected, i * size, layout.read(noise, i * size));
      layout.write(afterReading, i * size, records[1 + i]);
    }
    assertThat(afterReading.mismatch(expected)).as("the first byte misread").isEqualTo(-1);

    ByteBuffer written = allocate(count * size);
    new RecordArrays(layout).write(written, records, 1, count);
    assertThat(written.mismatch(expected)).as("the first byte miswritten").isEqualTo(-1);
  }

  private static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.nativeOrder());
  }
}
