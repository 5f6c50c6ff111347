package dev.clu.stream;

import dev.clu.CLU;
import java.util.List;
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
abstract class OnEachFamily {
  /** Around the sizes of packs, groups, tiles and shares. */
  static final int[] SIZES = {0, 1, 2, 255, 257, 2048, 4097, 32_769, 300_007, 1_500_001};

  @Parameter String family;

  CLU clu;

  /** The long loops of the kernels for CPUs would take minutes anywhere else. */
  static List<String> families() {
    try (CLU preferred = CLU.open()) {
      return Tuning.of(preferred.getDevice()).isSerial() ? List.of("cpu", "gpu") : List.of("gpu");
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
