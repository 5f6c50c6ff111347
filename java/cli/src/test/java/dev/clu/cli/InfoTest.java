package dev.clu.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.clu.CLDevice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code clu info}. */
class InfoTest {
  private static final Pattern RAW_LINE = Pattern.compile("(?m)^(?:\\[.*?\\])? *CL_(\\w+) *(.*)$");

  @TempDir Path folder;

  @Test
  void theReportNamesTheDevices() {
    Run run = Run.clu("info");
    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Device " + CLDevice.find("cpu"), "Max compute units");
  }

  @Test
  void withNoDriverItSaysWhatToInstall() throws Exception {
    Run text = Run.cluWithoutDrivers(folder, "info");
    assertThat(text.status()).isEqualTo(1);
    assertThat(text.err()).contains("found no driver", "Install").hasLineCount(1);
    Run json = Run.cluWithoutDrivers(folder, "info", "--json");
    assertThat(JsonParser.parseString(json.out()).toString()).isEqualTo("{\"platforms\":[]}");
    assertThat(json.err()).isEqualTo(text.err());
  }

  @Test
  void theJsonAgreesWithClinfoOnEverySharedField() throws Exception {
    Path clinfo = Path.of(System.getenv().getOrDefault("CLU_TEST_TOOLS", "/usr"), "bin", "clinfo");
    assumeTrue(System.getenv("CI") != null || Files.exists(clinfo), "clinfo is not installed");
    String loader = System.getenv("OPENCL_DYLIB_PATH");
    Map<String, String> environment = loader == null ? Map.of() : Map.of("LD_PRELOAD", loader);
    String raw = Run.process(folder, environment, List.of(clinfo.toString(), "--raw")).out();
    // A paragraph for each platform comes first.
    String[] paragraphs = raw.split("\n\n+");
    JsonArray platforms =
        JsonParser.parseString(Run.clu("info", "--json").out())
            .getAsJsonObject()
            .getAsJsonArray("platforms");
    assertThat(platforms).isNotEmpty();
    for (int p = 0; p < platforms.size(); p++) {
      JsonObject platform = platforms.get(p).getAsJsonObject();
      assertThat(compare("PLATFORM", platform, paragraphs[p])).isEqualTo(5);
      for (JsonElement device : platform.getAsJsonArray("devices")) {
        String position = p + ":" + device.getAsJsonObject().get("index");
        raw =
            Run.process(folder, environment, List.of(clinfo.toString(), "--raw", "-d", position))
                .out();
        assertThat(compare("DEVICE", device.getAsJsonObject(), raw)).isGreaterThan(55);
      }
    }
  }

  /** Returns how many fields the two share. */
  private static int compare(String prefix, JsonObject ours, String raw) {
    Map<String, String> theirs = new HashMap<>();
    RAW_LINE
        .matcher(raw)
        .results()
        .forEach(line -> theirs.put(line.group(1).replace("_", ""), line.group(2)));
    int shared = 0;
    for (Map.Entry<String, JsonElement> field : ours.entrySet()) {
      String name = field.getKey().toUpperCase(Locale.ROOT);
      String other = theirs.get(name.equals("DRIVERVERSION") ? name : prefix + name);
      if (other != null) {
        assertThat(words(field.getValue()))
            .as(field.getKey())
            .containsExactlyInAnyOrderElementsOf(words(other));
        shared++;
      }
    }
    return shared;
  }

  private static List<String> words(JsonElement value) {
    return value.isJsonArray()
        ? value.getAsJsonArray().asList().stream().flatMap(item -> words(item).stream()).toList()
        : words(value.getAsString());
  }

  /** Drops what only spells a value differently: the constants' prefixes, and hexadecimal. */
  private static List<String> words(String text) {
    return Arrays.stream(text.split("[ |]+"))
        .filter(word -> !word.isEmpty())
        .map(word -> word.matches("0x\\p{XDigit}+") ? Long.decode(word).toString() : word)
        .map(
            word ->
                word.replaceFirst("^CL_(DEVICE_TYPE_|FP_|QUEUE_)?", "").toLowerCase(Locale.ROOT))
        .toList();
  }
}
