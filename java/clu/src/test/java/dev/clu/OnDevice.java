package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;

/** A base for tests on the preferred device. With no driver, they fail. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(180)
public abstract class OnDevice {
  /**
   * Whether the whole suite is being run in checked mode, to show that it raises no false alarm.
   */
  static final boolean IS_CHECKED = "true".equals(System.getenv("CLU_CHECK"));

  static final CLRange ONE = CLRange.of(1);
  static final String POCL = "Portable Computing Language";
  public static final String MESA = "rusticl";
  static final String SAXPY =
      """
      kernel void saxpy(float a, global const float* x, global float* y) {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
      }
      """;

  protected CLU clu;
  protected CLCommandQueue queue;

  @BeforeAll
  void openDevice() {
    clu = CLU.open();
    queue = clu.getCommandQueue();
  }

  @AfterAll
  void closeDevice() {
    clu.close();
  }

  /** Skips a test that needs a launch to return while its kernel still runs. */
  static void assumeLaunchesDoNotWait() {
    assumeFalse(IS_CHECKED, "a checked launch waits for its kernel");
  }

  /** Returns code that no driver has cached: NVIDIA's cache doesn't keep warnings. */
  static String unseenCode() {
    return " kernel void unseen(global long* p) { *p = " + System.nanoTime() + "; }";
  }

  /** Returns whether the preferred device's platform has this in its name. */
  public static boolean isOn(String platform) {
    try (CLU preferred = CLU.open()) {
      return preferred.getDevice().getPlatform().getName().contains(platform);
    }
  }

  /** Returns fewer than {@code count} on the drivers that are slow over each command. */
  static int briefly(int count) {
    return isOn(MESA) ? count / 25 : isOn("Intel") ? count / 4 : count;
  }

  /** Returns whether a build that succeeds has its warnings in the log, which on Mesa it hasn't. */
  static boolean keepsWarnings() {
    return !isOn(MESA);
  }

  CLKernel saxpy() {
    return clu.createKernelFromString(SAXPY, "saxpy.cl", "saxpy");
  }

  CLProgram build(String source) {
    return clu.createProgram(CLSource.of("test.cl", source)).build();
  }

  boolean hasQuirk(String name) {
    return clu.getDevice().hasQuirk(name);
  }

  boolean hasTimer() {
    int timerResolution = 0x1025;
    return clu.getDevice().getInfoLong(timerResolution) != 0;
  }

  boolean hasOutOfOrderQueues() {
    int queueProperties = 0x102A;
    return (clu.getDevice().getInfoLong(queueProperties) & 1) != 0;
  }

  /** Runs a kernel whose only parameter is a pointer to one int, and returns that int. */
  int answerOf(CLKernel kernel) {
    try (kernel;
        CLBuffer<int[]> out = clu.createMem(CLType.INT, 1)) {
      queue.launch(kernel, ONE, out);
      return out.read()[0];
    }
  }

  protected static void collectUntil(BooleanSupplier condition) throws InterruptedException {
    long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
    while (!condition.getAsBoolean() && System.nanoTime() < deadline) {
      System.gc();
      Thread.sleep(20);
    }
    assertThat(condition.getAsBoolean()).as("the condition after collecting").isTrue();
  }
}
