package dev.clu.stream;

import dev.clu.CLBuffer;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Reduction}, and brings its result to the host. */
final class Reducer {
  private static final Status NOTHING = Status.counting(0);

  /** A search looks at this many elements first, and at four times more each time after that. */
  private static final long FIRST_SEARCH = 1 << 18;

  /** It bounds the memory for the groups' results. */
  private static final long MAX_GROUPS = 1 << 16;

  private Reducer() {}

  static long count(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, Reduction.COUNT)) {
      return chain.steps().size() == 1
          ? chain.length()
          : reduce(pass, 0, chain.length(), null).count();
    }
  }

  static Object sum(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, Reduction.SUM)) {
      Status status = reduce(pass, 0, chain.length(), null);
      ByteBuffer bytes = (status.count() == 0 ? NOTHING : status).bytes();
      return pass.plan.chain.element.primitive("").decode(bytes);
    }
  }

  static OptionalDouble average(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, Reduction.WIDE_SUM)) {
      Status status = reduce(pass, 0, chain.length(), null);
      Object sum =
          Reduction.widened(pass.plan.chain.element, pass.run.tuning).decode(status.bytes());
      return status.count() == 0
          ? OptionalDouble.empty()
          : OptionalDouble.of(((Number) sum).doubleValue() / (double) status.count());
    }
  }

  /** Runs a reduction whose result is an element, unless there are none. */
  static Optional<Object> element(Run run, Chain chain, Reduction reduction) {
    try (Pass pass = new Pass(run, chain, reduction)) {
      ElementType type = pass.plan.chain.element;
      Primitive primitive = Primitive.of(type.javaClass());
      CLBuffer<?> record = primitive != null ? null : run.scratch(type.bufferType(), 1);
      Status status =
          reduction == Reduction.FIRST
              ? search(pass, 1, record).last
              : reduce(pass, 0, chain.length(), record);
      if (status.count() == 0 || run.isRehearsal) {
        return Optional.empty();
      }
      return Optional.of(
          record != null
              ? Array.get(run.read(record, 1), 0)
              : type.primitive("").decode(status.bytes()));
    }
  }

  static boolean hasAny(Run run, Chain chain) {
    try (Pass pass = new Pass(run, chain, Reduction.COUNT)) {
      return search(pass, 1, null).last.count() > 0;
    }
  }

  /** Returns a number of indices that give {@code count} elements, if the chain has so many. */
  static long lengthWith(Run run, Chain chain, long count) {
    try (Pass pass = new Pass(run, chain, Reduction.COUNT)) {
      return search(pass, count, null).end;
    }
  }

  /** Where a search ended, and what it found in its last stretch. */
  private record Search(long end, Status last) {}

  /** Reduces ever longer stretches, until they have had {@code wanted} elements. */
  private static Search search(Pass pass, long wanted, @Nullable CLBuffer<?> result) {
    Status status = NOTHING;
    long start = 0;
    for (long found = 0; start < pass.length && found < wanted; found += status.count()) {
      long stretch = FIRST_SEARCH + 3 * Math.min(start, 1L << 32);
      long end = start + Math.min(pass.length - start, stretch);
      status = reduce(pass, start, end, result);
      start = end;
    }
    return new Search(start, status);
  }

  /**
   * Reduces the elements from {@code start}, which begins a pack, up to {@code end}. A result that
   * has no buffer of its own goes to the status, so that one read brings all.
   */
  private static Status reduce(Pass pass, long start, long end, @Nullable CLBuffer<?> result) {
    if (start == end) {
      return NOTHING;
    }
    FusedChain chain = pass.plan.chain;
    int group = pass.groupFor("reduce", Reduction.group(chain, pass.run.tuning));
    long packs = Numbers.ceilDiv(end - start, chain.pack);
    long share = share(pass, packs, group);
    long groups = Numbers.ceilDiv(packs, share);
    Object target = result != null ? result : pass.status();
    Object partials = groups == 1 ? null : pass.run.scratch(groups, Reduction.partialBytes(chain));
    pass.launch("reduce", groups, group, start / chain.pack, end, share, partials, target);
    if (groups > 1) {
      pass.launch("conclude", 1, pass.groupFor("conclude", group), groups, partials, target);
    }
    return pass.await();
  }

  /** Returns how many packs each work-group reduces. */
  private static long share(Pass pass, long packs, int group) {
    FusedChain chain = pass.plan.chain;
    boolean isSerial = pass.run.tuning.isSerial();
    // A lambda with a loop is worth a core or a work-item for a few elements, and may be uneven.
    boolean isHeavy = chain.translation.hasLoops();
    long tile = isSerial ? (isHeavy ? 1 : 256) : (long) group * Reduction.depth(chain);
    long leastTiles = isHeavy ? 1 : isSerial ? 128 : 4;
    // Short runs keep a float sum accurate.
    long mostTiles = isHeavy ? (isSerial ? 1024 : 1) : isSerial ? 4096 : 512;
    long tiles = Numbers.ceilDiv(packs, tile);
    long even =
        Numbers.ceilDiv(
            tiles, pass.run.tuning.computeUnits() * (isHeavy ? 64L : isSerial ? 8L : 16L));
    long chosen = Math.max(leastTiles, Math.min(even, mostTiles));
    return tile * Math.max(chosen, Numbers.ceilDiv(tiles, MAX_GROUPS));
  }
}
