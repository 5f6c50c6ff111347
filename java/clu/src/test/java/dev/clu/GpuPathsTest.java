package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clu.stream.CLList;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * The paths that only a GPU with memory of its own takes. Each runs in a child on the fake GPU of
 * {@code rust/fake-driver}: the child checks the results, and the driver's counts show the path.
 */
@EnabledOnOs(OS.LINUX)
class GpuPathsTest {
  private static final Pattern COUNT = Pattern.compile("(\\w+)=(\\d+)");

  /** A number of ints at which any device can start a slice. */
  private static final int STEP = 256;

  @TempDir static Path folder;

  /** Prints the names of the devices. */
  static final class Lister {
    public static void main(String[] args) {
      CLDevice.all().forEach(device -> System.out.println(device.getName()));
    }
  }

  @BeforeAll
  static void requireTheFakeGpu() throws Exception {
    String devices = new ChildJvm(folder, Lister.class).onFakeGpu("generic").run().succeeded();
    String reason = "the fake GPU needs PoCL, and an OpenCL loader that has layers";
    assumeTrue(System.getenv("CI") != null || devices.contains("Fake generic GPU"), reason);
    assertThat(devices).as(reason).contains("Fake generic GPU");
  }

  /** Runs {@code main} on the fake GPU, and returns what the driver counted. */
  private static Map<String, Long> countsOf(Class<?> main, String personality, String... args)
      throws Exception {
    String output =
        new ChildJvm(folder, main)
            .onFakeGpu(personality)
            .env("FAKE_GPU_COUNTS", true)
            .env("POCL_PREGION_VALUE_REMAT", 0)
            .run(args)
            .succeeded();
    assertThat(output).contains("fake GPU counts:");
    return COUNT
        .matcher(output.substring(output.indexOf("fake GPU counts:")))
        .results()
        .collect(Collectors.toMap(pair -> pair.group(1), pair -> Long.valueOf(pair.group(2))));
  }

  /** Guards the Gradle tasks that run other tests on the fake GPU against testing plain PoCL. */
  @Test
  @Tag("fake-gpu")
  @EnabledIfEnvironmentVariable(named = "FAKE_GPU", matches = ".+")
  void aTaskForTheFakeGpuOpensIt() {
    try (CLU clu = CLU.open()) {
      assertThat(clu.getDevice().getName())
          .isEqualToIgnoringCase("Fake " + System.getenv("FAKE_GPU") + " GPU");
    }
  }

  /** Writes and reads an array that is larger than the staging ring. */
  static final class LargeArray {
    public static void main(String[] args) {
      int[] data = new Random(1).ints(12_000_001).toArray();
      try (CLU clu = CLU.open();
          CLBuffer<int[]> buffer = clu.createMem(data)) {
        assertThat(Arrays.mismatch(buffer.read(), data)).isEqualTo(-1);
      }
    }
  }

  @Test
  void largeArraysMoveThroughPinnedMemoryInPiecesThatDoNotBlock() throws Exception {
    Map<String, Long> counts = countsOf(LargeArray.class, "generic");
    assertThat(counts.get("pinned_blocks")).isPositive();
    // Four pieces each way are enough to reuse a part of the ring.
    assertThat(counts.get("pinned_transfers")).isGreaterThanOrEqualTo(8);
    assertThat(counts.get("non_blocking_transfers")).isGreaterThanOrEqualTo(8);
    assertThat(counts).containsEntry("maps", 0L);
  }

  /** Moves a large buffer from one block of the caller's pinned memory to another. */
  static final class PinnedBlocks {
    public static void main(String[] args) {
      byte[] data = new byte[16 << 20];
      new Random(2).nextBytes(data);
      try (CLU clu = CLU.open();
          CLBuffer<byte[]> buffer = clu.createMem(CLType.BYTE, data.length)) {
        ByteBuffer target = clu.createPinnedMemory(data.length);
        buffer.write(clu.createPinnedMemory(data.length).put(0, data));
        buffer.read(target);
        assertThat(target.mismatch(ByteBuffer.wrap(data))).isEqualTo(-1);
      }
    }
  }

  @Test
  void theCallersPinnedMemoryGoesToTheDriverWithoutStaging() throws Exception {
    assertThat(countsOf(PinnedBlocks.class, "generic"))
        .containsEntry("pinned_blocks", 2L)
        .containsEntry("pinned_transfers", 2L);
  }

  /** Writes through a mapping, and goes on using its view after closing it. */
  static final class ClosedMapping {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLBuffer<int[]> buffer = clu.createMem(new int[] {1, 2, 3})) {
        IntBuffer view;
        try (CLMapping mapping = buffer.map(1, 2, CLAccess.READ_WRITE)) {
          view = mapping.getBytes().asIntBuffer();
          view.put(1, view.get(0) * 10);
        }
        assertThat(view.put(0, 7).get(1)).isEqualTo(20);
        assertThat(buffer.read()).containsExactly(1, 2, 20);
      }
    }
  }

  @Test
  void aMappingIsACopyThatStaysAccessibleAfterItIsClosed() throws Exception {
    assertThat(countsOf(ClosedMapping.class, "generic")).containsEntry("maps", 0L);
  }

  /** Uses an image in a format that kernels can't write, on a device that has no other. */
  static final class ReadOnlyFormats {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLImage image = clu.createImage2D(CLImageFormat.RGBA8, 1, 1)) {
        assertThat(clu.getImageFormats(CLImage.Kind.IMAGE_2D)).isEmpty();
        assertThat(clu.getImageFormats(CLImage.Kind.IMAGE_2D, CLAccess.READ_ONLY))
            .contains(CLImageFormat.RGBA8);
        image.write(new byte[] {1, 2, 3, 4});
        System.out.println(Arrays.toString(image.read(CLType.BYTE)));
      }
    }
  }

  @Test
  void formatsThatKernelsCanOnlyReadAreOfferedAndAnEmptyListIsNoError() throws Exception {
    ChildJvm child = new ChildJvm(folder, ReadOnlyFormats.class).onFakeGpu("generic");
    assertThat(child.env("FAKE_GPU_IMAGES", "read-only").run().succeeded())
        .isEqualTo("[1, 2, 3, 4]");
  }

  /** Launches on slices that overlap, and closes each with its launch still queued. */
  static final class OverlappingSlices {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLKernel add = clu.createKernelFromString(RandomCalls.SOURCE, "add.cl", "add");
          CLBuffer<int[]> whole = clu.createMem(CLType.INT, 3 * STEP)) {
        for (int start : new int[] {0, STEP, STEP}) {
          try (CLBuffer<int[]> slice = whole.slice(start, 2 * STEP)) {
            clu.getCommandQueue().launch(add, OnDevice.ONE, slice, 2 * STEP, 1);
          }
        }
        int[] sums = whole.read();
        assertThat(new int[] {sums[0], sums[STEP], sums[2 * STEP]}).containsExactly(1, 3, 2);
      }
    }
  }

  @Test
  void onAnUnknownGpuEachSliceIsASubBuffer() throws Exception {
    assertThat(countsOf(OverlappingSlices.class, "generic")).containsEntry("sub_buffers", 3L);
  }

  /**
   * Makes slices of two ranges, twice each, and closes their parent, all with a slow launch running
   * on a second queue. The fake driver aborts unless CLU waits for the launches.
   */
  static final class DisjointSlices {
    private static final int ROUNDS = 50_000_000;

    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLCommandQueue second = clu.createCommandQueue();
          CLKernel slow = clu.createKernelFromString(RuntimeTest.SLOW, "slow.cl", "slow");
          CLBuffer<int[]> whole = clu.createMem(CLType.INT, 2 * STEP)) {
        for (int start : new int[] {0, STEP, 0, STEP}) {
          try (CLBuffer<int[]> slice = whole.slice(start, STEP)) {
            second.launch(slow, OnDevice.ONE, slice, ROUNDS);
          }
        }
        assertThatThrownBy(() -> whole.slice(STEP, STEP - 1))
            .isInstanceOf(UnsupportedOperationException.class)
            .hasMessageContaining("overlap");
        int[] launches = whole.read();
        assertThat(new int[] {launches[0], launches[STEP]}).containsExactly(2, 2);
        second.launch(slow, OnDevice.ONE, whole, ROUNDS);
      }
    }
  }

  @Test
  void onNvidiaSlicesAreDisjointReusedAndMadeAndFreedOnlyWhenIdle() throws Exception {
    assertThat(countsOf(DisjointSlices.class, "nvidia")).containsEntry("sub_buffers", 2L);
  }

  /** Runs a stream of several passes as often as it is told. */
  static final class RepeatedStream {
    public static void main(String[] args) {
      try (CLU clu = CLU.open();
          CLList<Integer> list = CLList.of(clu, new Random(3).ints(50_000).toArray())) {
        for (int run = 0; run < Integer.parseInt(args[0]); run++) {
          list.stream().filter(v -> v > 0).sorted().scan(0, Integer::sum).toList().close();
        }
      }
    }
  }

  @Test
  void aWarmStreamAllocatesOnlyItsResultAndWaitsOnlyForItsFiltersCount() throws Exception {
    Map<String, Long> few = countsOf(RepeatedStream.class, "generic", "2");
    Map<String, Long> more = countsOf(RepeatedStream.class, "generic", "12");
    assertThat(more.get("buffers") - few.get("buffers")).isEqualTo(10);
    assertThat(more.get("blocking_transfers") - few.get("blocking_transfers")).isEqualTo(10);
    // Closing the CLU takes up to five, depending on what is still queued.
    assertThat(more.get("finishes")).isLessThan(10);
  }
}
