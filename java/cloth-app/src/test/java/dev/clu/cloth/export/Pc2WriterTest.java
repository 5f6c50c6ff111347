package dev.clu.cloth.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads PC2 files back, byte by byte. */
class Pc2WriterTest {
  @Test
  void theFileIsALittleEndianHeaderAndThenEachSample(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("two.pc2");
    Files.write(file, new byte[999]);
    try (Pc2Writer writer = new Pc2Writer(file, 2)) {
      writer.append(new float[] {1, 2, 3, 4, 5, 6});
      writer.append(new float[] {7, 8, 9, 10, 11, 12});
    }
    ByteBuffer expected = ByteBuffer.allocate(32 + 48).order(ByteOrder.LITTLE_ENDIAN);
    expected.put("POINTCACHE2".getBytes(StandardCharsets.US_ASCII)).put((byte) 0);
    expected.putInt(1).putInt(2).putFloat(0).putFloat(1).putInt(2);
    for (int value = 1; value <= 12; value++) {
      expected.putFloat(value);
    }
    assertThat(file).hasBinaryContent(expected.array());
  }

  @Test
  void anUnfinishedFileHoldsEveryWholeSample(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("large.pc2");
    float[] sample = new float[3 * 50_000];
    for (int i = 0; i < sample.length; i++) {
      sample[i] = i;
    }
    try (Pc2Writer writer = new Pc2Writer(file, 50_000)) {
      writer.append(sample);
      assertThatThrownBy(() -> writer.append(new float[3]))
          .hasMessage("50000 vertices need 150000 floats, but got 3");

      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
      assertThat(bytes.getInt(28)).isEqualTo(1);
      float[] stored = new float[(bytes.capacity() - 32) / Float.BYTES];
      bytes.position(32).asFloatBuffer().get(stored);
      assertThat(stored).isEqualTo(sample);
    }
  }
}
