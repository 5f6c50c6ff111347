package dev.clu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Creating, reading and writing profiles. */
class ProfileTest {
  private static final String VERSION = "LibreOffice v1";
  private static final String FILE =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <profile>
       <version>LibreOffice v1</version>
       <!-- edited -->
       <device>
        <type>opencl</type><name>Größe &amp; Co </name><driver>1.2</driver>
        <time>12.5</time><errors>false</errors><colour><time>1</time></colour>
       </device>
       <device><type>opencl</type><name>B</name><driver/><time>max</time><errors>false</errors></device>
       <unknown><device><type>other</type></device></unknown>
       <device><type>native</type><time>700</time></device>
      </profile>
      """;
  private static final List<String> ENTRIES =
      List.of("Größe & Co|1.2|12.5|false", "B||Infinity|false", "native CPU||700.0|true");

  @TempDir Path folder;

  private List<String> read(byte[] content) throws IOException {
    return CLProfile.read(Files.write(folder.resolve("p.xml"), content), VERSION)
        .getEntries()
        .stream()
        .map(
            entry ->
                entry
                    + "|"
                    + entry.getDriverVersion()
                    + "|"
                    + entry.getTime()
                    + "|"
                    + entry.hasErrors())
        .toList();
  }

  private static void assertFails(int code, String text, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            CLProfileException.class, e -> assertThat(e.getCode()).isEqualTo(code))
        .hasMessageContaining(text);
  }

  @Test
  void aNewProfileListsEveryDeviceAndThenTheHost() {
    List<CLProfile.Entry> entries = CLProfile.create("v").getEntries();
    assertThat(entries.subList(0, entries.size() - 1))
        .map(entry -> entry.getDevice().orElseThrow())
        .isEqualTo(CLDevice.all());
    assertThat(entries.get(entries.size() - 1).isNative()).isTrue();
    assertThat(entries).map(CLProfile.Entry::getTime).containsOnly(Double.NaN);
    CLDevice device = entries.get(0).getDevice().orElseThrow();
    assertThat(device.isAvailable() && device.isCompilerAvailable() && device.isLinkerAvailable())
        .isTrue();
    assertThat(device.getVersion()).startsWith("OpenCL ");
    assertThat(device.getExtensions()).isNotEmpty().allMatch(device::hasExtension);
    assertThat(device.getPlatform().getExtensions()).contains("cl_khr_icd");
  }

  @Test
  void whatIsWrittenIsReadBackAndMatchedToItsDevice() {
    Path file = folder.resolve("new folder/p.xml");
    CLProfile.create("<v> & \"1\"").withTime(0, 0.25, false).write(file);
    List<CLProfile.Entry> entries = CLProfile.read(file, "<v> & \"1\"").getEntries();
    assertThat(entries.get(0).getDevice()).isEqualTo(Optional.of(CLDevice.all().get(0)));
    assertThat(entries).map(CLProfile.Entry::getTime).startsWith(0.25).endsWith(Double.NaN);
    assertThat(file.getParent().toFile().list()).containsExactly("p.xml");
  }

  @Test
  void aFileReadsTheSameHoweverAnEditorSavedIt() throws IOException {
    String windows = FILE.replace("\n", "\r\n");
    for (byte[] content :
        List.of(
            FILE.getBytes(UTF_8),
            ("\ufeff" + windows).getBytes(UTF_8),
            ("\ufeff" + windows).getBytes(UTF_16LE),
            windows.getBytes(ISO_8859_1))) {
      assertThat(read(content)).isEqualTo(ENTRIES);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LibreOffice v1|LibreOffice v2|1007|its version is 'LibreOffice v2'",
        "<type>native|<type>cuda|1007|device 3 has type 'cuda'",
        "<time>700</time>|''|1007|device 3 has time ''",
        "12.5|-1|1007|device 1 has time '-1'",
        "12.5|12,5|1007|such as 12.5",
        "12.5|NaN|1007|has time 'NaN'",
        "profile>|settings>|1007|not <profile>",
        "</profile>|''|1005|ends inside <profile>",
        "</name>|</nome>|1005|not well-formed"
      })
  void aDamagedFileHasItsStatus(String good, String bad, int code, String text) {
    assertFails(code, text, () -> read(FILE.replace(good, bad).getBytes(UTF_8)));
  }

  @Test
  void pathsThatCannotBeUsedHaveTheirStatus() throws IOException {
    assertFails(1000, "empty", () -> CLProfile.read(Path.of(""), VERSION));
    assertFails(1000, "empty", () -> CLProfile.create(VERSION).write(Path.of("")));
    assertFails(1000, "empty", () -> new CLSelector().profile(Path.of("")).select());
    assertFails(1005, "gone.xml", () -> CLProfile.read(folder.resolve("gone.xml"), VERSION));
    assertFails(1005, "can't write", () -> CLProfile.create(VERSION).write(folder));
    assertFails(1005, "1 MiB", () -> read((FILE + " ".repeat(1 << 20)).getBytes(UTF_8)));
  }

  @Test
  void anExternalEntityIsNotExpanded() throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "hidden");
    String declared = "<!DOCTYPE profile [<!ENTITY e SYSTEM \"" + secret.toUri() + "\">]><profile>";
    assertFails(
        1005,
        "entity",
        () -> read(FILE.replace("<profile>", declared).replace("&amp;", "&e;").getBytes(UTF_8)));
  }
}
