package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shared CLU, and queues beside the default one. */
class RuntimeTest extends OnDevice {
  static final String SLOW =
      "kernel void slow(global uint* x, int rounds) { uint v = 1; for (int i = 0; i < rounds; i++)"
          + " v = v * v + 1; x[1] = v; x[0]++; }";

  @Test
  void plugInsShareOneCluThatNoneCanClose() {
    Set<CLU> seen = ConcurrentHashMap.newKeySet();
    Threads.run(
        4,
        thread -> {
          try (CLU shared = CLU.shared()) {
            seen.add(shared);
            shared.getCommandQueue().close();
            shared.getContext().close();
            shared.shutdown();
          }
        });
    assertThat(seen).containsExactly(CLU.shared());
    assertThat(Saxpy.run(CLU.shared())).containsExactly(12, 24);
  }

  @Test
  void aReadComesAfterWorkOnEveryQueue() {
    CLKernel slow = clu.createKernelFromString(SLOW, "slow.cl", "slow");
    CLBuffer<int[]> x = clu.createMem(CLType.INT, 2);
    CLCommandQueue other = clu.createCommandQueue();
    assertThat(other.getDevice()).isSameAs(queue.getDevice());
    other.launch(slow, ONE, x, 20_000_000);
    assertThat(x.read()[0]).isEqualTo(1);
    other.launch(slow, ONE);
    other.close();
    assertThat(x.read()[0]).isEqualTo(2);
    assertThatThrownBy(other::finish).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void doublesAreSupportedExactlyIfAKernelCanUseThem() {
    String source =
        "#ifdef cl_khr_fp64\n#define ANSWER 1\n#else\n#define ANSWER 0\n#endif\n"
            + ProgramsTest.ANSWER;
    assertThat(clu.supportsDoublePrecision())
        .isEqualTo(answerOf(build(source).createKernel("answer")) == 1);
  }

  /** Prints whether each device has doubles. */
  static final class Doubles {
    public static void main(String[] args) {
      CLDevice.all()
          .forEach(device -> System.out.println(CLU.open(device).supportsDoublePrecision()));
    }
  }

  @Test
  void beforeOpenCl12TheExtensionTellsOfDoubles(@TempDir Path folder) throws Exception {
    assertThat(
            new ChildJvm(folder, Doubles.class).onlyFake("doubles,plain").run().succeeded().lines())
        .containsExactly("true", "false");
  }
}
