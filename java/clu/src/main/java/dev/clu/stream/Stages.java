package dev.clu.stream;

/** Stores chains, so that their elements can be found by their places. */
final class Stages {
  /** The most elements that a kernel can number in 32 bits, with one number left for none. */
  private static final long MAX_NUMBERED = 0xFFFF_FFFEL;

  private Stages() {}

  static Stored store(Run run, Chain chain, Target target) {
    return chain.isFiltered()
        ? Scan.run(run, chain, Scan.Mode.COMPACT, target)
        : Each.store(run, chain, target);
  }

  /** Returns a chain that reads a copy of the elements. */
  static Chain copy(Run run, Chain chain) {
    return run.stage(() -> store(run, chain, Target.scratch())).chain();
  }

  /** Returns a chain of the same elements, in which each one's place is its index. */
  static Chain dense(Run run, Chain chain) {
    return chain.isFiltered() ? copy(run, chain) : chain;
  }

  /**
   * Returns a chain of the same elements, whose indices have 32 bits.
   *
   * @param verb what will be done to them, for the message if there are too many
   */
  static Chain numbered(Run run, Chain chain, String verb) {
    Chain shortest = chain.length() > MAX_NUMBERED ? dense(run, chain) : chain;
    if (shortest.length() > MAX_NUMBERED && !run.isRehearsal) {
      throw new IllegalArgumentException(
          "at most %s elements can be %s, but the stream has %s"
              .formatted(MAX_NUMBERED, verb, shortest.length()));
    }
    return shortest;
  }

  /** Returns a chain of the first elements. It works on few more than it must to find them. */
  static Chain limit(Run run, Chain chain, long count) {
    Chain enough = chain;
    if (chain.isFiltered() && !Pass.inspect(run, chain).translation.writesLists()) {
      run.requireRehearsal();
      enough = chain.limit(Reducer.lengthWith(run, chain, count));
    }
    return dense(run, enough).limit(count);
  }
}
