package dev.clu.stream;

import dev.clu.CLDiagnostics;
import dev.clu.CLKernel;
import dev.clu.CLProgram;
import dev.clu.CLSource;
import dev.clu.CLU;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The program for one shape of chain and one recipe. It is built when a kernel is first needed. */
final class Plan implements AutoCloseable {
  /** A kernel, with the largest power of two that its work-groups may be. */
  record Kernel(CLKernel kernel, int maxGroup) {}

  /**
   * A CPU's compiler may make a kernel run sixteen work-items side by side, with the arrays of all
   * of them on one stack. It leaves alone one that claims to use vectors.
   */
  private static final String UNWIDENED_KERNEL = "kernel __attribute__((vec_type_hint(int4))) void";

  private static final String PTX_PREFETCH =
      "__asm__ volatile(\"prefetch.global.L2 [%0];\" :: \"l\"(address))";

  final FusedChain chain;
  final String source;

  private final CLU clu;
  private final Tuning tuning;
  private final Map<String, Kernel> kernels = new HashMap<>();
  private @Nullable CLProgram program;

  Plan(CLU clu, Tuning tuning, FusedChain chain, Recipe recipe) {
    this.clu = clu;
    this.tuning = tuning;
    this.chain = chain;
    boolean isWidened = !tuning.isSerial() || recipe.runsSideBySide(chain);
    Source text =
        new Source()
            .add(chain.translation.source())
            .define("KERNEL", isWidened ? "kernel void" : UNWIDENED_KERNEL)
            .define("HAS_BOUNDED_LOOPS", tuning.cutsLoops())
            .define("USES_PTX", tuning.usesPtx())
            .define("PREFETCH(address)", tuning.usesPtx() ? PTX_PREFETCH : "")
            .define("CAN_FAIL", chain.translation.canFail())
            .include("status.cl")
            .include("rank.cl");
    if (chain.pack > 1) {
      text.include("random.cl");
    }
    source =
        text.add(chain.code()).include("produce.cl").add(recipe.code(chain, tuning)).toString();
  }

  synchronized Kernel kernel(String name) {
    return kernels.computeIfAbsent(name, this::create);
  }

  private Kernel create(String name) {
    if (program == null) {
      program = CLDiagnostics.allowLeak(clu.createProgram(CLSource.of("stream.cl", source)));
    }
    if (kernels.isEmpty()) {
      program.build(tuning.options(), clu.getDevice());
    }
    CLKernel kernel = CLDiagnostics.allowLeak(program.createKernel(name));
    long most = Math.min(kernel.getMaxWorkGroupSize(clu.getDevice()), 1024);
    return new Kernel(kernel, Integer.highestOneBit((int) most));
  }

  @Override
  public synchronized void close() {
    kernels.values().forEach(each -> each.kernel.close());
    kernels.clear();
    if (program != null) {
      program.close();
      program = null;
    }
  }
}
