package dev.clu.stream;

/** The ways to make one value of all elements. Each fills in {@code reduce.cl}. */
enum Reduction implements Recipe {
  COUNT,
  SUM,
  /** Sums integers as longs, and floats as doubles if the device has them. */
  WIDE_SUM,
  MIN,
  MAX,
  MIN_BY,
  MAX_BY,
  FIRST,
  /** Applies the chain's operator, starting from its identity if it has one. */
  OPERATOR;

  /**
   * The parts of a reduction, in C.
   *
   * @param neutral the total of no elements if {@code merge} commutes, and otherwise empty
   */
  private record Parts(
      String total, String neutral, String lift, String merge, String result, String finish) {}

  /** Returns the bytes that are sure to hold a {@code Partial}, whatever its alignment. */
  static int partialBytes(FusedChain chain) {
    return 3 * Math.max(16, chain.element.size());
  }

  /** Returns the size of its work-groups. */
  static int group(FusedChain chain, Tuning tuning) {
    return tuning.isSerial() ? 1 : tuning.groupFor(chain, partialBytes(chain));
  }

  /** Returns how many packs a work-item of a group takes at a time. */
  static int depth(FusedChain chain) {
    return chain.translation.hasLoops() ? 1 : Math.max(1, chain.batch(8) / chain.pack);
  }

  @Override
  public String code(FusedChain chain, Tuning tuning) {
    Parts parts = parts(chain, tuning);
    return """
    #define GROUP %s
    #define DEPTH %s
    typedef %s Total;
    typedef %s Result;
    static inline Total lift(Job* job, Element element) { return %s; }
    static inline Total merge(Job* job, Total a, Total b) { return %s; }
    static inline Result finish(Job* job, Total total) { return %s; }
    """
            .formatted(
                group(chain, tuning),
                depth(chain),
                parts.total,
                parts.result,
                parts.lift,
                parts.merge,
                parts.finish)
        + (parts.neutral.isEmpty() ? "" : "#define NEUTRAL ((Total)" + parts.neutral + ")\n")
        + "\n"
        + new Source().include("reduce.cl");
  }

  private Parts parts(FusedChain chain, Tuning tuning) {
    ElementType element = chain.element;
    return switch (this) {
      case COUNT -> new Parts("int", "0", "0", "0", "int", "0");
      // Only unsigned integers wrap in C.
      case SUM -> sum(summed(element).isFloating() ? element.name() : element.unsignedName());
      case WIDE_SUM -> sum(widened(element, tuning).isFloating() ? wideFloat(tuning) : "ulong");
      case MIN -> extreme(element, "min", "-1");
      case MAX -> extreme(element, "max", "0");
      case MIN_BY -> extremeBy(chain.given(Step.Kind.KEY), "<");
      case MAX_BY -> extremeBy(chain.given(Step.Kind.KEY), ">");
      case FIRST -> new Parts("Element", "", "element", "a", "Element", "total");
      case OPERATOR -> {
        String finish = chain.has(Step.Kind.IDENTITY) ? "OPERATOR(job, IDENTITY, total)" : "total";
        yield new Parts("Element", "", "element", "OPERATOR(job, a, b)", "Element", finish);
      }
    };
  }

  private static Primitive summed(ElementType element) {
    Primitive primitive = element.primitive("map the stream to a number, or use reduce");
    if (primitive.type == null) {
      throw new IllegalArgumentException("a " + element + " can't be added; map it to a number");
    }
    return primitive;
  }

  /** Returns the type of {@link #WIDE_SUM}'s result. */
  static Primitive widened(ElementType element, Tuning tuning) {
    if (!summed(element).isFloating()) {
      return Primitive.LONG;
    }
    return tuning.hasDoubles() ? Primitive.DOUBLE : Primitive.FLOAT;
  }

  private static String wideFloat(Tuning tuning) {
    return tuning.hasDoubles() ? "double" : "float";
  }

  private static Parts sum(String total) {
    return new Parts(total, "0", "element", "a + b", total, "total");
  }

  private static Parts extreme(ElementType element, String function, String neutral) {
    element.primitive("use " + function + "By with a number as the key");
    return new Parts(
        element.unsignedName(),
        neutral,
        "rank_" + element.name() + "(element)",
        function + "(a, b)",
        "Element",
        "unrank_" + element.name() + "(total)");
  }

  /** Of equal keys the first wins, as in Java's streams. */
  private static Parts extremeBy(ElementType key, String beats) {
    key.primitive("a key must be a number");
    return new Parts(
        "struct { Element element; " + key.unsignedName() + " rank; }",
        "",
        "(Total){element, rank_" + key.name() + "(KEY(job, element))}",
        "b.rank " + beats + " a.rank ? b : a",
        "Element",
        "total.element");
  }
}
