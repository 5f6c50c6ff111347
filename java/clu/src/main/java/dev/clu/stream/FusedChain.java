package dev.clu.stream;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.clu.CLU;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A chain in OpenCL C: its lambdas, the type {@code Element}, and the functions that run its steps
 * for one index, which {@code produce.cl} puts together.
 */
final class FusedChain {
  private static final String OBJECT = "Ljava/lang/Object;";

  /** A larger element is read where it is used, and not ahead of that. */
  private static final int MAX_INPUT_BYTES = 32;

  /** What a work-item reads ahead must fit its registers. */
  private static final int MAX_BATCH_BYTES = 192;

  final Translator translator;
  final Translation translation;
  final int pack;

  /** The type of the elements that reach the chain's end. */
  final ElementType element;

  /** The types of what the last call was given: a value's own, or a lambda's result. */
  private final Map<Step.Kind, ElementType> given = new EnumMap<>(Step.Kind.class);

  private final List<Step.Kind> kinds;
  private final List<Node> nodes = new ArrayList<>();
  private final List<Request.Entry> entries = new ArrayList<>();
  private final List<String> types = new ArrayList<>();

  /** The steps whose values no later step has taken yet. */
  private final Deque<Integer> streams = new ArrayDeque<>();

  /**
   * A step, with the earlier steps whose values it takes.
   *
   * @param type the type of its own value
   * @param index its place among the entries if it is a lambda, and otherwise among the types
   */
  private record Node(Request.Input type, int index, List<Integer> inputs) {
    boolean isLambda() {
      return type.descriptor() == null;
    }
  }

  FusedChain(CLU clu, Chain chain, List<Shape> shapes) {
    kinds = chain.steps().stream().map(Step::kind).toList();
    pack = chain.pack();
    for (int step = 0; step < kinds.size(); step++) {
      nodes.add(declare(step, shapes.get(step)));
    }
    translator = new Translator(clu, shapes);
    translation = translator.translate(entries, types);
    element = typeOf(streams.getLast());
    for (int step = 0; step < kinds.size(); step++) {
      given.put(kinds.get(step), typeOf(step));
    }
    for (Step.Kind kind : List.of(Step.Kind.OPERATOR, Step.Kind.IDENTITY)) {
      if (!given.getOrDefault(kind, element).equals(element)) {
        throw new IllegalArgumentException(
            "the elements are " + element + ", but the " + kind + " gives " + given(kind));
      }
    }
  }

  ElementType given(Step.Kind kind) {
    return requireNonNull(given.get(kind));
  }

  boolean has(Step.Kind kind) {
    return given.containsKey(kind);
  }

  /** Returns the type that orders the elements: that of the key if there is one, or their own. */
  ElementType key() {
    return given.getOrDefault(Step.Kind.KEY, element);
  }

  boolean isFiltered() {
    return kinds.stream().anyMatch(Step.Kind::isTest);
  }

  /**
   * Returns whether calling its lambdas again is harmless, and quicker than storing their results.
   */
  boolean isCheap() {
    return !translation.hasLoops()
        && !translation.writesLists()
        && translation.privateBytes() <= 64;
  }

  /** Returns about how much private memory a work-item needs for one element. */
  int privateBytes() {
    return translation.privateBytes() + 4 * element.size();
  }

  /** Returns how many indices a work-item may read at once, which is from 1 to {@code most}. */
  int batch(long most) {
    int bytes = inputSteps().map(step -> typeOf(step).size()).sum();
    return (int) Math.max(1, Math.min(most, MAX_BATCH_BYTES / Math.max(1, bytes)));
  }

  private Node declare(int step, Shape shape) {
    Step.Kind kind = kinds.get(step);
    Node node =
        switch (kind) {
          case LIST, RANGE, IDENTITY, MASK, SKIP -> value(shape.type());
          case UNIFORM, NORMAL -> value(Float.class);
          case RANK -> value(Long.class, streams.removeLast());
          case GATHER -> value(shape.type(), streams.removeLast());
          case MAP -> lambda(step, "apply", OBJECT, streams.removeLast());
          case ZIP -> {
            int second = streams.removeLast();
            yield lambda(step, "apply", OBJECT, streams.removeLast(), second);
          }
          case FILTER, REJECT -> lambda(step, "test", "Z", streams.getLast());
          case KEY -> lambda(step, "apply", OBJECT, streams.getLast());
          case OPERATOR, EQUALS ->
              lambda(step, "apply", OBJECT, streams.getLast(), streams.getLast());
          case ACTION -> lambda(step, "accept", "V", streams.getLast());
        };
    if (kind.givesValue()) {
      streams.add(step);
    }
    return node;
  }

  private Node value(Class<?> type, Integer... inputs) {
    types.add(type.descriptorString());
    return new Node(
        new Request.Input(type.descriptorString(), 0), types.size() - 1, List.of(inputs));
  }

  private Node lambda(int step, String method, String result, Integer... inputs) {
    String descriptor = "(" + OBJECT.repeat(inputs.length) + ")" + result;
    Request.Input[] inputTypes =
        List.of(inputs).stream().map(input -> nodes.get(input).type).toArray(Request.Input[]::new);
    entries.add(new Request.Entry(nameOf(step), step, method, descriptor, inputTypes));
    int index = entries.size() - 1;
    return new Node(new Request.Input(null, index), index, List.of(inputs));
  }

  private String nameOf(int step) {
    Step.Kind kind = kinds.get(step);
    return kind.isFused() ? kind.name() + "_" + step : kind.name();
  }

  private ElementType typeOf(int step) {
    Node node = nodes.get(step);
    return translator.elementType(
        (node.isLambda() ? translation.results() : translation.types())[node.index]);
  }

  /** Returns the C that follows the translation's. */
  String code() {
    StringBuilder code = new StringBuilder("typedef " + element.name() + " Element;\n");
    code.append("#define PACK ").append(pack).append('\n');
    if (has(Step.Kind.IDENTITY)) {
      code.append("#define IDENTITY job->argument_" + kinds.indexOf(Step.Kind.IDENTITY) + "\n");
    }
    code.append(inputs());
    code.append("\n// Returns false if element i was filtered out or failed.\n");
    code.append(
        "static inline bool compute(Job* job, long i, Inputs* inputs, Element* element) {\n");
    if (translation.canFail()) {
      // A lambda that ran after a fault would take it for its own, and change its place.
      code.append("  if (job->fault) return false;\n");
    }
    for (int step = 0; step < kinds.size(); step++) {
      if (kinds.get(step).isFused() && kinds.get(step) != Step.Kind.SKIP) {
        code.append("  ").append(statement(step)).append('\n');
        if (nodes.get(step).isLambda() && translation.canFail()) {
          code.append("  if (job->fault) return false;\n");
        }
      }
    }
    return code + "  *element = v" + streams.getLast() + ";\n  return true;\n}\n";
  }

  /** Returns the type {@code Inputs}, which holds what one index reads, and its functions. */
  private String inputs() {
    StringBuilder fields = new StringBuilder();
    StringBuilder reads = new StringBuilder();
    StringBuilder prefetches = new StringBuilder();
    for (int step : inputSteps().toArray()) {
      fields.append("  %s v%s;\n".formatted(typeOf(step).name(), step));
      reads.append("  inputs->v%s = %s;\n".formatted(step, readOf(step)));
      prefetches.append("  PREFETCH(&%s);\n".formatted(readOf(step)));
    }
    return """

    typedef struct {
    %s} Inputs;

    static inline void read_inputs(Job* job, long i, Inputs* inputs) {
    %s}

    static inline void prefetch_inputs(Job* job, long i) {
    %s}
    """
        .formatted(fields.isEmpty() ? "  char unused;\n" : fields, reads, prefetches);
  }

  private IntStream inputSteps() {
    return IntStream.range(0, kinds.size()).filter(this::isInput);
  }

  private boolean isInput(int step) {
    Step.Kind kind = kinds.get(step);
    return (kind == Step.Kind.LIST || kind == Step.Kind.MASK)
        && typeOf(step).size() <= MAX_INPUT_BYTES
        && !translation.writesLists();
  }

  private String readOf(int step) {
    String index = kinds.get(step) == Step.Kind.MASK ? "i" : indexOf(step);
    return "job->argument_" + step + ".at[" + index + "]";
  }

  private String statement(int step) {
    Step.Kind kind = kinds.get(step);
    String argument = "job->argument_" + step;
    List<Integer> inputs = nodes.get(step).inputs;
    String values = inputs.stream().map(input -> "v" + input).collect(joining(", "));
    String call = nameOf(step) + "(job, " + values + ")";
    String value =
        switch (kind) {
          case LIST, MASK -> isInput(step) ? "inputs->v" + step : readOf(step);
          case RANGE -> indexOf(step);
          case UNIFORM, NORMAL -> kind + "_at(" + argument + ", " + indexOf(step) + ")";
          case RANK -> "LONG_MIN ^ rank_" + typeOf(inputs.get(0)).name() + "(" + values + ")";
          case GATHER -> argument + ".at[" + values + "]";
          default -> call;
        };
    return kind.isTest()
        ? (kind == Step.Kind.REJECT ? "if (" : "if (!") + value + ") return false;"
        : typeOf(step).name() + " v" + step + " = " + value + ";";
  }

  /** Returns the index that a source reads, which the skips of its own stream move on. */
  private String indexOf(int source) {
    StringBuilder index = new StringBuilder("i");
    int laterStreams = 0;
    for (int step = source + 1; step < kinds.size(); step++) {
      Step.Kind kind = kinds.get(step);
      if (kind.isSource()) {
        laterStreams++;
      } else if (kind == Step.Kind.ZIP) {
        laterStreams = Math.max(0, laterStreams - 1);
      } else if (kind == Step.Kind.SKIP && laterStreams == 0) {
        index.append(" + job->argument_").append(step);
      }
    }
    return index.toString();
  }

  /** Returns its steps, each with the type that it gives and where its lambda is, and its C. */
  String explain(String purpose, long length) {
    StringBuilder text = new StringBuilder(purpose + ", over at most " + length + " elements\n");
    for (int step = 0; step < kinds.size(); step++) {
      Step.Kind kind = kinds.get(step);
      text.append("  " + kind + (kind.givesValue() ? ": " + typeOf(step) : "") + at(step) + "\n");
    }
    return text + "\n" + translation.source() + "\n" + code();
  }

  private String at(int step) {
    Node node = nodes.get(step);
    String origin = node.isLambda() ? translation.origins()[node.index] : "";
    return origin.isEmpty() ? "" : ", at " + origin;
  }

  RuntimeException exceptionOf(Status status) {
    return switch (status.fault()) {
      case Status.BIN_OUT_OF_RANGE ->
          new IndexOutOfBoundsException(
              "Bin %s out of bounds for %s bins%s"
                  .formatted(status.index(), status.length(), at(kinds.indexOf(Step.Kind.KEY))));
      case Status.LOOP_CUT_SHORT ->
          new UnsupportedOperationException(
              "this driver ends an element's loops after 65,535 rounds in all, and a lambda needs"
                  + " more; use another driver, such as PoCL");
      default -> translation.exceptionOf(status);
    };
  }
}
