package dev.clu.stream;

import dev.clu.CLBuffer;
import org.jspecify.annotations.Nullable;

/** The passes that do one thing with each element; see {@code each.cl}. */
enum Each implements Recipe {
  /** Writes each element to its own index of a buffer. */
  STORE("target[i] = element"),
  /** Calls the chain's action. */
  ACT("ACTION(job, element)");

  /** Some drivers count a launch's work-items in 32 bits. */
  private static final long MAX_ITEMS = 1 << 30;

  private final String statement;

  Each(String statement) {
    this.statement = statement;
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    return """
    static inline void consume(Job* job, global Element* target, long i, Element element) {
      %s;
    }

    """
            .formatted(statement)
        + Plan.file("each.cl");
  }

  /** Queues the pass, and waits for it only if a lambda can throw. */
  static void run(Pass pass, long length, @Nullable CLBuffer<?> target) {
    long packs = Numbers.ceilDiv(length, pass.plan.chain.pack);
    for (long first = 0; first < packs; first += MAX_ITEMS) {
      Plan.Kernel kernel = pass.plan.kernel("each");
      // One size serves every length, because a CPU's driver compiles the kernel again for each.
      int group = Math.min(kernel.maxGroup(), pass.tuning.groupFor(pass.plan.chain, 0));
      long groups = Numbers.ceilDiv(Math.min(MAX_ITEMS, packs - first), group);
      pass.launch(kernel, groups, group, first, length, target);
    }
    pass.awaitFaults();
  }
}
