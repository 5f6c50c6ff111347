package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Missing, empty, old and failing drivers. */
class DriverFaultsTest {
  @TempDir Path folder;

  /** Prints what the platforms look like. */
  static final class Lister {
    public static void main(String[] args) {
      System.out.println("platforms " + CLPlatform.all().size());
      CLDevice.all()
          .forEach(
              d ->
                  System.out.println(
                      d.getName() + " " + d.getOpenCLVersion() + " " + d.getOpenCLCVersion()));
    }
  }

  /** Uses what OpenCL 1.1 lacks the entry points for. */
  static final class OldDriverUser {
    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        System.out.println(Arrays.toString(clu.createMem(CLType.INT, 3).read()));
        CLKernel kernel = clu.createKernelFromString(OnDevice.SAXPY, "saxpy.cl", "saxpy");
        List<ThrowingCallable> calls =
            List.of(
                () -> CLU.setKernelArgs(kernel, 1f),
                () -> clu.getCommandQueue().marker(),
                () -> clu.createMem(CLType.INT, 3).fill(new int[1]),
                () -> clu.createImage2D(CLImageFormat.RGBA8, 1, 1));
        calls.forEach(call -> System.out.println(catchThrowable(call).getMessage()));
      }
    }
  }

  /** Prints what becomes of a launch's future. */
  static final class Awaiter {
    public static void main(String[] args) {
      try (CLU clu = CLU.open()) {
        CLKernel kernel = clu.createKernelFromString(OnDevice.SAXPY, "saxpy.cl", "saxpy");
        CLEvent done =
            clu.getCommandQueue().launchAsync(kernel, OnDevice.ONE, List.of(), 1f, null, null);
        System.out.println(catchThrowable(done.toFuture()::join));
      } catch (CLException e) {
        System.out.println(e);
      }
    }
  }

  /** Forgets more memory than the device has, and then holds too much. */
  static final class Hoarder {
    public static void main(String[] args) {
      CLU clu = CLU.open();
      long size = clu.getDevice().getGlobalMemorySize() / 2 + 1;
      for (int i = 0; i < 3; i++) {
        clu.createMem(CLType.BYTE, size);
      }
      try (CLBuffer<byte[]> held = clu.createMem(CLType.BYTE, size)) {
        System.out.println("held " + held.getLength());
        clu.createMem(CLType.BYTE, size);
      } catch (CLException e) {
        System.out.println(e.getMessage());
      }
    }
  }

  private ChildJvm saxpy() {
    return new ChildJvm(folder, Saxpy.class);
  }

  @Test
  void withNoDriverOpenSaysWhatToInstall() throws Exception {
    Path none = Files.createDirectory(folder.resolve("none"));
    assertThat(saxpy().onlyFake("").env("OCL_ICD_VENDORS", none + "/").run().succeeded())
        .contains(
            "available false", "CLUnavailableException", "found no driver", "Install", "[-1001]");
    assertThat(
            new ChildJvm(folder, Lister.class)
                .onlyFake("")
                .env("OCL_ICD_VENDORS", none + "/")
                .run()
                .succeeded())
        .isEqualTo("platforms 0");
  }

  /** A file that is no library hides the system's of that name. */
  private ChildJvm without(String... libraries) throws Exception {
    Path shadows = Files.createDirectory(folder.resolve("shadows"));
    for (String name : libraries) {
      Files.writeString(shadows.resolve(name), "no library".repeat(100));
    }
    return saxpy()
        .env(
            "LD_LIBRARY_PATH",
            shadows + ":" + System.getenv().getOrDefault("LD_LIBRARY_PATH", "/usr/lib"));
  }

  @Test
  void withNoLoaderOpenSaysWhatToInstall() throws Exception {
    assertThat(
            without("libOpenCL.so", "libOpenCL.so.1")
                .env("OPENCL_DYLIB_PATH", null)
                .run()
                .succeeded())
        .contains("available false", "CLUnavailableException", "Install", "[-2000]");
  }

  @Test
  void theLoadersDevelopmentLinkIsNotNeeded() throws Exception {
    assertThat(without("libOpenCL.so").run().succeeded()).endsWith(Saxpy.RESULT);
  }

  @Test
  void aDriverWithNoDevicesIsNamed() throws Exception {
    assertThat(saxpy().onlyFake("").run().succeeded())
        .contains("available false", "no OpenCL driver has a device (installed: Fake)");
  }

  @Test
  void emptyAndBrokenPlatformsDoNotHideTheOthers() throws Exception {
    assertThat(saxpy().withFake(";broken").run().succeeded()).endsWith(Saxpy.RESULT);
  }

  @Test
  void theStrongestGpuIsPreferredWhereverItIsListed() throws Exception {
    // The fake's compute units grow with the length of its name.
    String strongest = "strongest".repeat(100);
    assertThat(saxpy().withFake("weak;mid," + strongest).run().succeeded())
        .contains(strongest + " [");
  }

  @Test
  void theSettingOverridesThePreference() throws Exception {
    assertThat(saxpy().withFake("fake gpu").env("CLU_DEVICE", "CPU").run().succeeded())
        .endsWith(Saxpy.RESULT);
    assertThat(
            saxpy()
                .onlyFake("a,longer")
                .env("CLU_DEVICE", "longer")
                .option("-Dclu.device=0:0")
                .run()
                .succeeded())
        .contains("\na [");
  }

  @Test
  void aMalformedVersionIs100() throws Exception {
    assertThat(new ChildJvm(folder, Lister.class).onlyFake("malformed,old").run().succeeded())
        .contains("malformed 100 100", "old 110 110");
  }

  @Test
  void anOldDriversMissingEntryPointsAreNeverCalled() throws Exception {
    assertThat(new ChildJvm(folder, OldDriverUser.class).onlyFake("old").run().succeeded().lines())
        .containsExactly(
            "[0, 0, 0]",
            "saxpy(?, ?, ?) takes 3 arguments, but got 1",
            "a marker or a barrier needs OpenCL 1.2, but old has 1.1",
            "filling a buffer needs OpenCL 1.2, but old has 1.1",
            "an image or a sampler needs OpenCL 1.2, but old has 1.1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clCreateContext",
        "clCreateCommandQueue",
        "clCreateBuffer",
        "clCreateProgramWithSource",
        "clBuildProgram",
        "clCreateKernel",
        "clSetKernelArg",
        "clEnqueueNDRangeKernel",
        "clEnqueueReadBuffer",
        "clEnqueueWriteBuffer",
        "clFinish"
      })
  void anErrorFromAnyCallIsAnExceptionThatNamesIt(String call) throws Exception {
    assertThat(saxpy().onlyFake("a").env("FAKE_FAILURE", call + "=-6").run().succeeded())
        .contains("dev.clu.CLException", call + " failed with CL_OUT_OF_HOST_MEMORY (-6)", "[-6]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"clFlush", "clWaitForEvents"})
  void anErrorAroundAnEventIsAnExceptionThatNamesTheCall(String call) throws Exception {
    ChildJvm child = new ChildJvm(folder, Awaiter.class).onlyFake("a");
    assertThat(child.env("FAKE_FAILURE", call + "=-6").run().succeeded())
        .contains("CLException: " + call + " failed with CL_OUT_OF_HOST_MEMORY");
  }

  @Test
  void aCommandThatFailsOnTheDeviceFailsItsFutureThoughTheWaitSucceeds() throws Exception {
    assertThat(new ChildJvm(folder, Awaiter.class).onlyFake("fail").run().succeeded())
        .contains("CompletionException", "the command failed with CL_OUT_OF_RESOURCES");
  }

  @Test
  void aFailedReleaseIsOnlyLogged() throws Exception {
    assertThat(saxpy().onlyFake("a").env("FAKE_FAILURE", "clRelease=-5").run().succeeded())
        .contains("a [10.0, 20.0]", "releasing a buffer failed with CL_OUT_OF_RESOURCES")
        .doesNotContain("Exception");
  }

  @Test
  void forgottenBuffersAreCollectedWhenTheDeviceIsFull() throws Exception {
    assertThat(new ChildJvm(folder, Hoarder.class).onlyFake("a").run().succeeded())
        .contains(
            "held 134217729",
            "can't allocate 134217729 bytes on a, where buffers hold 134217729 of 268435456 bytes");
  }
}
