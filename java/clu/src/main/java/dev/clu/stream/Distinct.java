package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.stream.Step.Kind;

/** Finds the first of each set of equal elements; see {@code distinct.cl}. */
enum Distinct implements Recipe {
  RECIPE;

  /** Returns the chain, filtered down to those elements. */
  static Chain run(Run run, Chain given) {
    CLFunction<Object, Long> hash = element -> scramble(digest(element));
    CLBiFunction<Object, Object, Boolean> equality = Object::equals;
    run.requireRehearsal();
    Chain elements = Stages.numbered(run, given, "made distinct");
    boolean isCheap = !elements.isFiltered() && Pass.inspect(run, elements).isCheap();
    Chain chain = isCheap ? elements : Stages.copy(run, elements);
    long length = chain.length();
    CLBuffer<?> marks = run.zeros(length, 1);
    Chain compared = chain.then(Kind.KEY, hash).then(Kind.EQUALS, equality);
    run.stage(
        () -> {
          try (Pass pass = new Pass(run, compared, RECIPE)) {
            CLBuffer<?> table = run.zeros(length, 2 * Integer.BYTES);
            Each.launch(pass, "enter", 1, length, table, marks);
            Each.launch(pass, "mark", 1, 2 * length, table, marks);
            pass.awaitFaults();
            return new Stored(Byte.class, marks, length);
          }
        });
    return chain.masked(marks);
  }

  /**
   * The translator replaces this with a hash of all the bits that {@code equals} compares. The
   * {@code hashCode} of a long or of a record is often the same for many neighbouring values.
   */
  private static long digest(Object element) {
    return element.hashCode();
  }

  /** Makes every bit of the result depend on every bit of the argument, as SplitMix64 does. */
  private static long scramble(long bits) {
    long mixed = (bits ^ bits >>> 30) * 0xBF58476D1CE4E5B9L;
    mixed = (mixed ^ mixed >>> 27) * 0x94D049BB133111EBL;
    return mixed ^ mixed >>> 31;
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    return new Source().inGroupsOf(1).include("distinct.cl").toString();
  }

  @Override
  public String purpose() {
    return "mark the first of equal elements";
  }
}
