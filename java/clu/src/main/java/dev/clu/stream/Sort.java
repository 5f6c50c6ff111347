package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.stream.Step.Kind;
import dev.clu.stream.Tuning.Family;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A stable radix sort; see {@code sort.cl}. */
record Sort(Family family) implements Recipe {
  /** Larger elements stay where they are while their keys and indices are sorted. */
  private static final int MAX_MOVED_BYTES = 16;

  /** The values of a digit. A GPU's work-group has a work-item for each. */
  private static final int VALUES = 256;

  /** The count in a tile's state has 30 bits. */
  private static final long MAX_LOOK_BACK = (1 << 30) - 1;

  /** The most elements that a work-item holds. Each takes a register, and a bit of a mask. */
  private static final int MAX_RUN = 32;

  /** A work-item's share of the counts, offsets and partials in local memory, with some slack. */
  private static final int BOOKKEEPING_BYTES = 45;

  /** What is sorted in place of an element that is large, or whose key is costly. */
  private record Ranked(long rank, long index) {}

  /** Sorts by {@code key}, or by the elements themselves if that is null. */
  static Stored run(Run run, Chain given, @Nullable Object key, Target target) {
    Chain elements = Stages.numbered(run, given, "sorted");
    FusedChain keyed = Pass.inspect(run, withKey(elements, key));
    keyed
        .key()
        .primitive(
            key == null ? "use sortedBy with a number as the key" : "a key must be a number");
    if (keyed.isCheap() && keyed.element.size() <= MAX_MOVED_BYTES) {
      return move(run, withKey(elements, key), target);
    }
    // Every lambda here is called once for each element, where a round would call it again.
    Chain stored =
        elements.isList() && !target.mayBeSource() ? elements : Stages.copy(run, elements);
    if (key == null) {
      return move(run, stored, target);
    }
    if (keyed.element.size() <= MAX_MOVED_BYTES
        && Pass.inspect(run, withKey(stored, key)).isCheap()) {
      return move(run, withKey(stored, key), target);
    }
    return Each.store(run, byIndices(run, stored, key), target);
  }

  private static Chain withKey(Chain chain, @Nullable Object key) {
    return key == null ? chain : chain.then(Kind.KEY, key);
  }

  /** Returns a chain that reads the elements of a list in the order of their keys. */
  private static Chain byIndices(Run run, Chain list, Object key) {
    CLBiFunction<Long, Long, Ranked> pair = Ranked::new;
    CLFunction<Ranked, Long> rank = Ranked::rank;
    CLFunction<Ranked, Long> index = Ranked::index;
    Chain indices = Chain.from(Kind.RANGE, list.length(), list.length());
    Chain ranked = list.then(Kind.MAP, key).then(Kind.RANK, 0).zip(indices, pair);
    Stored sorted =
        run.stage(
            () -> move(run, Each.evaluate(run, ranked).then(Kind.KEY, rank), Target.scratch()));
    return sorted.chain().then(Kind.MAP, index).then(Kind.GATHER, list.steps().get(0).value());
  }

  /** Sorts a chain by moving its elements in each round. */
  private static Stored move(Run run, Chain chain, Target target) {
    Sort sort = new Sort(familyFor(run.tuning, chain.length()));
    try (Pass pass = new Pass(run, chain, sort)) {
      ElementType type = pass.plan.chain.element;
      long count = chain.length();
      CLBuffer<byte[]> survey = run.zeros(5 + VALUES * pass.plan.chain.key().size(), Integer.BYTES);
      if (count > 0 || run.isRehearsal) {
        pass.launch("survey", sort.shares(pass), sort.group(), count, survey);
      }
      if (chain.isFiltered() && !run.isRehearsal) {
        pass.awaitFaults();
        ByteBuffer first = ByteBuffer.wrap(run.read(survey, Integer.BYTES));
        count = Integer.toUnsignedLong(first.order(ByteOrder.nativeOrder()).getInt());
      }
      CLBuffer<?> sorted = target.reserve(run, type, count);
      if (count > 0) {
        sort.scatter(pass, survey, run.scratch(count, type.size()), sorted, target.mayBeSource());
      }
      pass.awaitFaults();
      return new Stored(type.javaClass(), sorted, count);
    }
  }

  private static Family familyFor(Tuning tuning, long length) {
    if (tuning.isSerial() || tuning.maxGroup() < VALUES) {
      return Family.CPU;
    }
    return tuning.looksBack() && length <= MAX_LOOK_BACK ? Family.NVIDIA : Family.GPU;
  }

  /** Queues the kernels for every digit. */
  private void scatter(
      Pass pass, CLBuffer<?> survey, CLBuffer<?> spare, CLBuffer<?> target, boolean sparesChain) {
    int keyBytes = pass.plan.chain.key().size();
    boolean looksBack = family == Family.NVIDIA;
    long rows = looksBack ? Numbers.ceilDiv(pass.length, tile(pass)) : shares(pass);
    int rowBytes = VALUES * Integer.BYTES;
    CLBuffer<?> table =
        looksBack ? pass.run.zeros(rows, rowBytes) : pass.run.scratch(rows, rowBytes);
    if (looksBack) {
      pass.launch("locate", keyBytes, group(), survey);
    }
    for (int digit = 0; digit < Math.max(keyBytes, sparesChain ? 2 : 1); digit++) {
      Object[] own = {
        digit, survey, pass.length, sparesChain ? 1 : 0, spare, target, table, (int) rows
      };
      if (!looksBack) {
        pass.launch("tally", rows, group(), own);
        pass.launch("locate", 1, group(), own);
      }
      pass.launch("scatter", rows, group(), own);
    }
  }

  private int group() {
    return family == Family.CPU ? 1 : VALUES;
  }

  private long shares(Pass pass) {
    return Numbers.ceilDiv(pass.length, pass.run.tuning.shareOf(pass.length, tile(pass)));
  }

  private int tile(Pass pass) {
    return group() * runLength(pass.plan.chain, pass.run.tuning);
  }

  /** Returns how many elements of a tile each work-item holds. */
  private int runLength(FusedChain chain, Tuning tuning) {
    // With PTX, the masks and the partials take almost nothing.
    long bytesEach = tuning.localBudget() / VALUES - BOOKKEEPING_BYTES + (tuning.usesPtx() ? 8 : 0);
    long fitting = Math.min(bytesEach / chain.element.size(), MAX_RUN);
    return family == Family.CPU ? 1 : chain.batch(fitting);
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    Source source =
        new Source()
            .define("LOOKS_BACK", family == Family.NVIDIA)
            .define("RUN", runLength(chain, tuning))
            .define("ALIGNMENT", Integer.lowestOneBit(chain.element.size()))
            .define("TILE", "(GROUP * RUN)")
            .inGroupsOf(group())
            .ranking(chain)
            .include("sort.cl");
    if (family == Family.CPU) {
      return source.include("sort_cpu.cl").toString();
    }
    source.include("sort_counts.cl").include("group_scan.cl").include("sort_gpu.cl");
    return (family == Family.NVIDIA ? source.include("sort_look_back.cl") : source).toString();
  }

  @Override
  public String purpose() {
    return "sort, with a round for each byte of the key that varies";
  }
}
