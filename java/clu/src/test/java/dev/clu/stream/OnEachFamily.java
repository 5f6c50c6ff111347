package dev.clu.stream;

import dev.clu.CLU;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A base for tests that run with each family of kernels that suits the preferred device. */
@ParameterizedClass
@MethodSource("families")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
@Tag("families")
abstract class OnEachFamily {
  /** Around the sizes of packs, groups, tiles and shares. */
  static final int[] SIZES = {0, 1, 2, 255, 257, 2048, 4097, 5888, 32_769, 300_007, 1_600_001};

  /** The families to run in place of those that suit the device, separated by commas. */
  private static final String FORCED = System.getenv("CLU_TEST_FAMILIES");

  @Parameter String family;

  CLU clu;

  /** The long loops of the kernels for CPUs would take minutes anywhere else. */
  static List<String> families() {
    if (FORCED != null) {
      return List.of(FORCED.split(",", -1));
    }
    try (CLU preferred = CLU.open()) {
      return switch (Tuning.of(preferred.getDevice()).family()) {
        case CPU ->
            preferred.getDevice().hasQuirk("faulty-barriers")
                ? List.of("cpu")
                : List.of("cpu", "gpu", "nvidia");
        case NVIDIA -> List.of("gpu", "nvidia");
        case GPU -> List.of("gpu");
      };
    }
  }

  @BeforeParameterizedClassInvocation
  void openDevice() {
    clu = CLU.open();
    System.setProperty("clu.stream.kernels", family);
    Engine.of(clu);
    System.clearProperty("clu.stream.kernels");
  }

  @AfterParameterizedClassInvocation
  void closeDevice() {
    clu.close();
  }
}
