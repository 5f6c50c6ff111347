package dev.clu.stream;

import dev.clu.CLBuffer;
import java.util.Locale;

/**
 * The passes whose results depend on the elements before; see {@code scan.cl}.
 *
 * @param looksBack whether it takes one launch, and not three
 */
record Scan(Mode mode, boolean looksBack) implements Recipe {
  enum Mode {
    /** Stores the elements of a filtered chain side by side. */
    COMPACT,
    INCLUSIVE,
    EXCLUSIVE,
    /** Gives the total of each run of equal keys. */
    SEGMENTED
  }

  /** The count in a tile's state has 29 bits. */
  private static final long MAX_LOOK_BACK = (1 << 29) - 1;

  /** The most elements in a work-item's run. Each takes a register, and a bit of a mask. */
  private static final int MAX_RUN = 31;

  /** Larger work-groups leave too few on a compute unit to cover for one that waits. */
  private static final int MAX_GROUP = 128;

  /** The room for a tile's state. */
  private static final int STATE_BYTES = 32;

  static Stored run(Run run, Chain elements, Mode mode, Target target, Step... given) {
    FusedChain inspected = Pass.inspect(run, elements);
    // The chain is read twice, or more where a tile is late.
    boolean isStoredFirst =
        inspected.translation.writesLists()
            || (!inspected.isCheap()
                && run.tuning.canSpare(elements.length(), inspected.element.size()));
    Chain chain = (isStoredFirst ? Each.evaluate(run, elements) : elements).then(given);
    if (target.mayBeSource() && given.length > 0) {
      // The target must learn what the operator captures, before it gives out its buffer.
      Pass.inspect(run, chain);
    }
    ElementType type = inspected.element;
    boolean isCounted = chain.isFiltered() || mode == Mode.SEGMENTED;
    CLBuffer<?> buffer = isCounted ? null : target.reserve(run, type, chain.length());
    boolean looksBack = canLookBack(run.tuning, chain, mode, type);
    if (looksBack && buffer == null) {
      buffer = target.reserveAtMost(run, type, chain.length());
    }
    Scan scan = new Scan(mode, looksBack && buffer != null);
    try (Pass pass = new Pass(run, chain, scan)) {
      long count = chain.length();
      if (count == 0 && !run.isRehearsal) {
        buffer = target.reserve(run, type, 0);
      } else if (scan.looksBack && buffer != null) {
        scan.inOneLaunch(pass, buffer);
        count = isCounted ? pass.await().count() : count;
      } else {
        CLBuffer<?> partials = scan.summarise(pass);
        count = isCounted ? pass.await().count() : count;
        buffer = buffer != null ? buffer : target.reserve(run, type, count);
        scan.distribute(pass, partials, buffer, count);
      }
      pass.awaitFaults();
      return new Stored(type.javaClass(), buffer, count);
    }
  }

  /** A state has room for a total of 32 bits, and a float would depend on the grouping. */
  private static boolean canLookBack(Tuning tuning, Chain chain, Mode mode, ElementType type) {
    Primitive primitive = Primitive.of(type.javaClass());
    boolean isSmallInteger = primitive != null && !primitive.isFloating() && type.size() <= 4;
    return tuning.looksBack()
        && chain.length() <= MAX_LOOK_BACK
        && (mode == Mode.COMPACT || (mode != Mode.SEGMENTED && isSmallInteger));
  }

  private void inOneLaunch(Pass pass, CLBuffer<?> target) {
    Layout layout = layout(pass.plan.chain, pass.run.tuning);
    long tiles = Numbers.ceilDiv(pass.length, layout.tile());
    long capacity = Numbers.bytesOf(target) / pass.plan.chain.element.size();
    CLBuffer<?> states = pass.run.zeros(tiles, STATE_BYTES);
    pass.launch("scan", tiles, layout.group, pass.length, states, target, capacity);
  }

  /** Returns the buffer of what comes before each share. */
  private CLBuffer<?> summarise(Pass pass) {
    Layout layout = layout(pass.plan.chain, pass.run.tuning);
    long share = pass.run.tuning.shareOf(pass.length, layout.tile());
    long shares = Numbers.ceilDiv(pass.length, share);
    CLBuffer<?> partials = pass.run.scratch(shares + 1, partialBytes(pass.plan.chain));
    pass.launch("summarise", shares, layout.group, pass.length, share, partials);
    pass.launch("accumulate", 1, layout.group, (int) shares, partials);
    return partials;
  }

  private void distribute(Pass pass, CLBuffer<?> partials, CLBuffer<?> target, long count) {
    Layout layout = layout(pass.plan.chain, pass.run.tuning);
    long share = pass.run.tuning.shareOf(pass.length, layout.tile());
    long shares = Numbers.ceilDiv(pass.length, share);
    pass.launch("distribute", shares, layout.group, pass.length, share, partials, target, count);
  }

  /** A work-group takes tiles that have a run of elements for each of its work-items. */
  private record Layout(int group, int run) {
    int tile() {
      return group * run;
    }
  }

  /** Returns the bytes that are sure to hold a {@code Partial}, whatever its alignment. */
  private int partialBytes(FusedChain chain) {
    return mode == Mode.COMPACT ? Long.BYTES : 2 * Math.max(16, chain.element.size());
  }

  private Layout layout(FusedChain chain, Tuning tuning) {
    if (tuning.isSerial()) {
      return new Layout(1, 1);
    }
    int slot = chain.element.size() + 1;
    int group = Math.min(MAX_GROUP, tuning.groupFor(chain, slot + partialBytes(chain)));
    long fitting = (tuning.localBudget() / group - partialBytes(chain)) / slot;
    return new Layout(group, (chain.batch(Math.min(fitting, MAX_RUN)) - 1) | 1);
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    Layout layout = layout(chain, tuning);
    // An element whose lambda fails is absent, just as one that a filter drops.
    boolean hasGaps = chain.isFiltered() || chain.translation.canFail();
    Source source =
        new Source()
            .define("HAS_TOTAL", mode != Mode.COMPACT)
            .define("IS_EXCLUSIVE", mode == Mode.EXCLUSIVE)
            .define("IS_SEGMENTED", mode == Mode.SEGMENTED)
            .define("IS_DENSE", mode != Mode.SEGMENTED && !hasGaps)
            .define("LOOKS_BACK", looksBack)
            .define("STATE_BYTES", STATE_BYTES)
            .define("COMPUTE_UNITS", tuning.computeUnits())
            .define("RUN", layout.run)
            .add("typedef " + (looksBack ? "uint" : "long") + " Count;");
    (mode == Mode.SEGMENTED ? source.ranking(chain) : source).include("scan.cl");
    if (tuning.isSerial()) {
      return source.include("scan_cpu.cl").toString();
    }
    source.inGroupsOf(layout.group).include("group_scan.cl").include("scan_gpu.cl");
    return (looksBack ? source.include("scan_look_back.cl") : source).toString();
  }

  @Override
  public String purpose() {
    String name = mode.name().toLowerCase(Locale.ROOT) + (mode == Mode.COMPACT ? "" : " scan");
    return name + (looksBack ? ", in one launch" : ", in three launches");
  }
}
