package dev.clu.stream;

import dev.clu.CLBuffer;
import org.jspecify.annotations.Nullable;

/** The passes that do one thing with each element; see {@code each.cl}. */
enum Each implements Recipe {
  /** Writes each element to its own index of a buffer. */
  STORE("store", "target[i] = element"),
  /** Does the same for a filtered chain, and marks the indices that have an element. */
  MARK("store, with gaps", "target[i] = element;\n  marks[i] = 1"),
  /** Calls the chain's action. */
  ACT("act", "ACTION(job, element)");

  /** Some drivers count a launch's work-items in 32 bits. */
  private static final long MAX_ITEMS = 1 << 30;

  /** The most private memory of a work-item that may run beside others on a CPU's stack. */
  private static final int MAX_WIDENED_BYTES = 4 << 10;

  /** A CPU's driver has a cost for each work-group, which shows if the work-items are light. */
  private static final int LIGHT_GROUP = 1024;

  private final String purpose;
  private final String statement;

  Each(String purpose, String statement) {
    this.purpose = purpose;
    this.statement = statement;
  }

  @Override
  public String purpose() {
    return purpose;
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    return new Source()
        .define("IS_CHEAP", chain.isCheap())
        .define("DEPTH", depth(chain, tuning))
        .add("static inline void consume(Job* job, global Element* target, global char* marks,")
        .add("                           long i, Element element) {\n  " + statement + ";\n}")
        .include("each.cl")
        .toString();
  }

  @Override
  public boolean runsSideBySide(FusedChain chain) {
    return chain.privateBytes() <= MAX_WIDENED_BYTES;
  }

  /** Returns how many packs a work-item takes, so that a GPU has enough reads under way. */
  private static int depth(FusedChain chain, Tuning tuning) {
    return tuning.isSerial() || !chain.isCheap() || chain.pack > 1 ? 1 : chain.batch(4);
  }

  private static int group(FusedChain chain, Tuning tuning) {
    boolean isLight = tuning.isSerial() && chain.isCheap() && chain.element.size() <= Long.BYTES;
    return isLight ? LIGHT_GROUP : tuning.groupFor(chain, 0);
  }

  /** Stores a chain that has no filter. */
  static Stored store(Run run, Chain chain, Target target) {
    return STORE.write(run, chain, target, null);
  }

  /** Returns a chain of the same elements, at the same indices, that only has to read them. */
  static Chain evaluate(Run run, Chain chain) {
    if (!chain.isFiltered()) {
      return run.stage(() -> store(run, chain, Target.scratch())).chain();
    }
    run.requireRehearsal();
    CLBuffer<?> marks = run.zeros(chain.length(), 1);
    return MARK.write(run, chain, Target.scratch(), marks).chain().masked(marks);
  }

  /** Runs a chain that has an action, and returns how many indices it had. */
  static long act(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, ACT)) {
      launch(pass, null, null);
      pass.awaitFaults();
      return chain.length();
    }
  }

  private Stored write(Run run, Chain chain, Target target, @Nullable CLBuffer<?> marks) {
    try (Pass pass = new Pass(run, chain, this)) {
      ElementType type = pass.plan.chain.element;
      CLBuffer<?> buffer = target.reserve(run, type, chain.length());
      launch(pass, buffer, marks);
      pass.awaitFaults();
      return new Stored(type.javaClass(), buffer, chain.length());
    }
  }

  private static void launch(Pass pass, @Nullable CLBuffer<?> target, @Nullable CLBuffer<?> marks) {
    FusedChain chain = pass.plan.chain;
    launch(pass, "each", chain.pack * depth(chain, pass.run.tuning), pass.length, target, marks);
  }

  /** Queues a kernel with the parameters of {@code each}, whose work-items take {@code share}. */
  static void launch(
      Pass pass,
      String kernel,
      int share,
      long length,
      @Nullable CLBuffer<?> target,
      @Nullable CLBuffer<?> marks) {
    long items = pass.run.isRehearsal ? 1 : Numbers.ceilDiv(length, share);
    for (long first = 0; first < items; first += MAX_ITEMS) {
      // One size serves every length, because a CPU's driver compiles the kernel again for each.
      int group = pass.groupFor(kernel, group(pass.plan.chain, pass.run.tuning));
      long groups = Numbers.ceilDiv(Math.min(MAX_ITEMS, items - first), group);
      pass.launch(kernel, groups, group, first, length, target, marks);
    }
  }
}
