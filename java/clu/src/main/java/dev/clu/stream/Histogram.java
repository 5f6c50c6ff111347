package dev.clu.stream;

import dev.clu.CLBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Counts the elements in each bin; see {@code histogram.cl}. */
enum Histogram implements Recipe {
  RECIPE;

  /** Their counts must fit an array of bytes on the way back. */
  static final int MAX_BINS = 1 << 27;

  /** A work-group counts in 32 bits. */
  private static final long MAX_SHARE = 1 << 30;

  /** Runs a chain whose key is the bin. */
  static long[] run(Run run, Chain chain, int bins) {
    try (Pass pass = new Pass(run, chain, RECIPE)) {
      long[] counts = new long[run.isRehearsal ? 0 : bins];
      if (chain.length() > 0 && !run.isRehearsal) {
        int group = group(pass.plan.chain, run.tuning);
        long share = Math.min(run.tuning.shareOf(chain.length(), 16 * group), MAX_SHARE);
        long shares = Numbers.ceilDiv(chain.length(), share);
        CLBuffer<byte[]> totals = run.zeros(bins, Long.BYTES);
        pass.launch("histogram", shares, group, chain.length(), share, bins, totals);
        pass.await();
        ByteBuffer bytes = ByteBuffer.wrap(run.read(totals, (long) bins * Long.BYTES));
        bytes.order(ByteOrder.nativeOrder()).asLongBuffer().get(counts);
      }
      return counts;
    }
  }

  private static int group(FusedChain chain, Tuning tuning) {
    return tuning.isSerial() ? 1 : tuning.groupFor(chain, 0);
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    // On a GPU, more local memory would leave room for fewer work-groups.
    long localBins =
        tuning.isSerial()
            ? Math.min(tuning.localBytes() / 8, 1 << 16)
            : Math.min(tuning.localBudget() / Integer.BYTES, 1 << 12);
    return new Source()
        .define("LOCAL_BINS", localBins)
        .inGroupsOf(group(chain, tuning), tuning)
        .include("histogram.cl")
        .toString();
  }

  @Override
  public boolean canFail() {
    return true;
  }
}
