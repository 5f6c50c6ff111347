package dev.clu.cloth.input;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clu.cloth.failure.Failure;
import dev.clu.cloth.geometry.Model;
import dev.clu.cloth.model.Triangle;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads OBJ as programs and people write it. */
class ObjReaderTest {
  private static final String CORNERS = "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 0 0 2\n";
  private static final String SQUARE = CORNERS + "f 1 2 3\nf 1 3 4\n";

  private static Model read(String text) throws IOException {
    return ObjReader.read("m.obj", new StringReader(text));
  }

  private static List<Triangle> triangles(Model model) {
    return model.surface().triangles().toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        CORNERS + "f 1 2 3 4",
        CORNERS + "vt 0 0\nvn 0 1 0\ng part\nusemtl x\nl 1 2\nf -4/-1/1 -3/1/1 -2/1/1 -1/1/1\n",
        "f 1//1 2//1 3//1\nf 1 3 4\n" + CORNERS,
        "\ufeff# 布 \\\r\n"
            + "v\t0. 0e0 .0 1\r\n\r\n"
            + "v +2 0 0 0.1 0.2 0.3\r\n"
            + "v 2 \\ \r\n"
            + "0 2 # x\r\n"
            + "v 0 0 20E-1\r\n"
            + "f 1 2 3 4",
        "v 0 0 0\rv 2 0 0\rv 2 0 2\rv 0 0 2\rf 1 2 3\rf 1 4 3\r",
        CORNERS + "v 0 0 0\nv 2.0000001 0 2\nf 1 2 3\nf 5 6 4\n"
      })
  void everySpellingOfASquareIsThatSquare(String text) throws IOException {
    assertThat(triangles(read(text))).isEqualTo(triangles(read(SQUARE)));
  }

  @Test
  void aFileInUtf16OrLatin1IsRead(@TempDir Path folder) throws IOException {
    Path wide = Files.writeString(folder.resolve("wide.obj"), "\ufeff" + SQUARE, UTF_16LE);
    Path latin = Files.writeString(folder.resolve("latin.obj"), "o Stück\n" + SQUARE, ISO_8859_1);
    assertThat(triangles(ObjReader.read(wide)))
        .isEqualTo(triangles(ObjReader.read(latin)))
        .hasSize(2);
  }

  @Test
  void whatHasNoAreaOrIsRepeatedIsCountedAndLeftOut() throws IOException {
    Model model = read(SQUARE + "v 1 0 0\nv 9e8 0 0\nf 3 2 1\nf 1 5 2\nf 4 4 3\n");
    assertThat(triangles(model)).isEqualTo(triangles(read(SQUARE)));
    assertThat(model.ignored()).isEqualTo(new Model.Ignored(2, 2, 1));
    assertThat(model.vertexCount()).isEqualTo(6);
  }

  @Test
  void aConcaveFaceKeepsItsOutline() throws IOException {
    Model ell =
        read("v 2 0 1\nv 1 0 1\nv 1 0 2\nv 0 0 2\nv 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3 4 5 6 7");
    assertThat(ell.surface().triangles().mapToDouble(Triangle::area).sum()).isEqualTo(3);
    assertThat(ell.ignored()).isEqualTo(new Model.Ignored(0, 0, 0));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "f 1 2 9         | m.obj: line 5 names vertex 9 of 4",
        "f 1 2 0         | m.obj: line 5 names vertex 0 of 4",
        "f 1 2 -5        | m.obj: line 5 names vertex -5 of 4",
        "f 1 2           | m.obj:5: a face needs 3 to 1024 vertices, but this one has 2",
        "f 1 2 x         | m.obj:5: 'x' is not an index",
        "v 1 2           | m.obj:5: a vertex needs x, y and z",
        "v 1,5 2 3       | m.obj:5: '1,5' is not a number from -1e9 to 1e9; write a decimal point",
        "v NaN 2 3       | m.obj:5: 'NaN' is not a number",
        "v 1e39 2 3      | m.obj:5: '1e39' is not a number",
        "l 1 2           | m.obj has no faces",
        "f 1 1 2         | m.obj has no face with an area"
      })
  void aMistakeIsRefusedWithItsLine(String last, String message) {
    assertThatThrownBy(() -> read(CORNERS + last))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith(message);
  }

  @Test
  void whatIsPastALimitIsRefused(@TempDir Path folder) throws IOException {
    assertThatThrownBy(() -> read("v 0 0 0\n".repeat(Model.MAX_VERTICES + 1)))
        .hasMessage("m.obj:1000001: the mesh passes the limit of 1000000 vertices");
    assertThatThrownBy(() -> read(("f" + " 1".repeat(1002) + "\n").repeat(2001)))
        .hasMessage("m.obj:2001: the mesh passes the limit of 2000000 triangles");
    assertThatThrownBy(() -> read("x".repeat(100_000)))
        .hasMessageContaining("over 65536 characters");
    Path huge = folder.resolve("huge.obj");
    try (RandomAccessFile sparse = new RandomAccessFile(huge.toFile(), "rw")) {
      sparse.setLength(257 << 20);
    }
    assertThatThrownBy(() -> ObjReader.read(huge)).hasMessageEndingWith("the limit is 256 MiB");
  }
}
