package dev.clu.stream;

import dev.clu.CLBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Counts the elements in each bin; see {@code histogram.cl}.
 *
 * @param isLocal whether the bins fit in local memory
 */
record Histogram(boolean isLocal) implements Recipe {
  /** Their counts must fit an array of bytes on the way back. */
  static final int MAX_BINS = 1 << 27;

  /** A work-group counts in 32 bits. */
  private static final long MAX_SHARE = 1 << 30;

  /** The most reads that a work-item of a GPU has under way. */
  private static final int MAX_DEPTH = 8;

  /** Each work-group adds to every bin at its end, so a few large ones are quickest. */
  private static final int LARGE_GROUP = 1024;

  /** Runs a chain whose key is the bin. */
  static long[] run(Run run, Chain chain, int bins) {
    try (Pass pass = new Pass(run, chain, new Histogram(bins <= localBins(run.tuning)))) {
      long[] counts = new long[run.isRehearsal ? 0 : bins];
      if (chain.length() > 0 && !run.isRehearsal) {
        int group = group(pass.plan.chain, run.tuning);
        long even = run.tuning.shareOf(chain.length(), MAX_DEPTH * group, group > 256 ? 2 : 8);
        long share = Math.min(even, MAX_SHARE);
        long shares = Numbers.ceilDiv(chain.length(), share);
        int countBytes = bins * Long.BYTES;
        CLBuffer<byte[]> totals = run.zeros(countBytes + Status.SIZE, 1);
        pass.launch("histogram", shares, group, chain.length(), share, bins, totals);
        byte[] bytes = run.read(totals, countBytes + Status.SIZE);
        pass.accept(Status.of(Arrays.copyOfRange(bytes, countBytes, bytes.length)));
        ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()).asLongBuffer().get(counts);
      }
      return counts;
    }
  }

  private static int group(FusedChain chain, Tuning tuning) {
    if (tuning.usesPtx() && chain.isCheap()) {
      return LARGE_GROUP;
    }
    return tuning.isSerial() ? 1 : tuning.groupFor(chain, 0);
  }

  /** On a GPU, more local memory would leave room for fewer work-groups. */
  private static long localBins(Tuning tuning) {
    return tuning.isSerial()
        ? Math.min(tuning.localBytes() / 8, 1 << 16)
        : Math.min(tuning.localBudget() / Integer.BYTES, 1 << 12);
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    return new Source()
        .define("IS_LOCAL", isLocal)
        .define("LOCAL_BINS", localBins(tuning))
        .define("DEPTH", tuning.isSerial() || !chain.isCheap() ? 1 : chain.batch(MAX_DEPTH))
        .inGroupsOf(group(chain, tuning))
        .include("histogram.cl")
        .toString();
  }
}
