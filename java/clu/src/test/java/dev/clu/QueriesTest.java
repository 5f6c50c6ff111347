package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Properties and reports. */
class QueriesTest extends OnDevice {
  @TempDir Path folder;

  private static String report(Consumer<Appendable> writer) {
    StringBuilder text = new StringBuilder();
    writer.accept(text);
    return text.toString();
  }

  @Test
  void deviceTypesAreFoundOnOnePlatformOrAny() {
    CLDevice device = clu.getDevice();
    assertThat(CLQuery.hasDevice(device.getType())).isTrue();
    assertThat(CLQuery.hasDevice(device.getPlatform(), device.getType())).isTrue();
    assertThat(CLQuery.hasDevice(CLDevice.Type.CUSTOM)).isFalse();
    assertThat(CLQuery.hasDevice(CLDevice.find("cpu").getPlatform(), CLDevice.Type.GPU)).isFalse();
  }

  @Test
  void featuresAgreeWithTheCompilersMacros() {
    String source =
        "#ifdef cl_khr_fp16\n"
            + "#define H 1\n"
            + "#else\n"
            + "#define H 0\n"
            + "#endif\n"
            + "#define ANSWER H + 2 * __IMAGE_SUPPORT__\n";
    int macros = answerOf(build(source + ProgramsTest.ANSWER).createKernel("answer"));
    CLDevice device = clu.getDevice();
    assertThat(device.supports(CLDevice.Feature.HALF)).isEqualTo(macros % 2 == 1);
    assertThat(device.supports(CLDevice.Feature.IMAGES)).isEqualTo(macros >= 2);
    assertThat(device.hasExtension("cl_khr_byte_addressable_store")).isTrue();
    assertThat(device.hasExtension("cl_khr_byte")).isFalse();
  }

  @Test
  void anyPropertyIsReadByItsNumber() {
    CLDevice device = clu.getDevice();
    assertThat(device.getInfoBoolean(0x1027)).as("available").isTrue();
    assertThat(device.getInfoLong(0x100D)).as("address bits").isEqualTo(64);
    assertThat(device.getPlatform().getInfoString(0x0902))
        .isEqualTo(device.getPlatform().getName());
    assertThatThrownBy(() -> device.getInfoLong(0x1005))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("24 bytes");
    for (int notText : new int[] {0x1005, 0x1002, 0x1000, 0x101F}) {
      assertThatThrownBy(() -> device.getInfoString(notText))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("not text");
    }
    assertThatThrownBy(() -> device.getInfoString(7))
        .isInstanceOf(CLException.class)
        .hasMessageContaining("CL_INVALID_VALUE");
  }

  /** Asks every device for every property number that OpenCL and its extensions use. */
  static final class Sweep {
    public static void main(String[] args) {
      int answered = 0;
      for (CLDevice device : CLDevice.all()) {
        for (int id = 0; id < 0x4400; id++) {
          try {
            answered +=
                (id < 0x1000 ? device.getPlatform().getInfoString(id) : device.getInfoString(id))
                        == null
                    ? 0
                    : 1;
          } catch (CLException e) {
            assertThat(e.getCode()).isNegative();
          } catch (IllegalArgumentException e) {
            assertThat(e).hasMessageEndingWith("are not text");
            answered++;
          }
        }
      }
      System.out.println(answered);
    }
  }

  @Test
  void noPropertyNumberCrashesTheDriver() throws Exception {
    assertThat(new ChildJvm(folder, Sweep.class).run().succeeded()).asInt().isGreaterThan(80);
  }

  @Test
  void reportsNestFromEverythingDownToADevice() {
    CLDevice device = clu.getDevice();
    String own = report(out -> CLQuery.info(out, device));
    assertThat(own)
        .startsWith("Device " + device)
        .contains(
            "Extensions", "Preferred vector width float", "Single FP config", "Image2d max width")
        .containsPattern("Local mem size +" + device.getLocalMemorySize() + " bytes");
    assertThat(report(out -> CLQuery.info(out, clu.getContext()))).containsIgnoringWhitespaces(own);
    String platform = report(out -> CLQuery.info(out, device.getPlatform()));
    assertThat(platform)
        .containsIgnoringWhitespaces(own)
        .contains(device.getPlatform().getVersion());
    assertThat(report(CLQuery::info)).contains(platform);
  }

  @Test
  void programsKernelsAndLogsAreReported() {
    CLProgram program =
        clu.createProgram(CLSource.of("s.cl", "#warning careful\n" + SAXPY + unseenCode()));
    assertThat(report(out -> CLQuery.info(out, program)))
        .contains("Program s.cl", clu.getDevice() + ": not built");
    program.build();
    assertThat(report(out -> CLQuery.info(out, program))).containsPattern("Kernels +.*saxpy");
    assertThat(report(out -> CLQuery.buildLog(out, program)))
        .contains(": built\n", keepsWarnings() ? "s.cl:1:2: warning: careful" : "");
    CLKernel kernel = program.createKernel("saxpy");
    assertThat(report(out -> CLQuery.info(out, kernel)))
        .isEqualTo(report(out -> CLQuery.info(out, program, "saxpy")))
        .startsWith("Kernel " + kernel)
        .containsPattern("Max work-group size +" + kernel.getMaxWorkGroupSize());
  }

  /** Prints the whole report. */
  static final class Reporter {
    public static void main(String[] args) {
      CLQuery.info(System.out);
    }
  }

  @Test
  void aFieldThatTheDriverCannotAnswerDoesNotEndTheReport() throws Exception {
    assertThat(
            new ChildJvm(folder, Reporter.class).onlyFake("broken;first,second").run().succeeded())
        .containsPattern("Vendor ID +\\(not available\\)")
        .contains("Device 1:1 second")
        .containsPattern("Max samplers +\\(not available\\)\\s+Quirks +\\(none\\)$");
  }
}
