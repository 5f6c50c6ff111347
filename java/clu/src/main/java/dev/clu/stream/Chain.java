package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLU;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that one kernel fuses, in postfix order: a zip follows both of its streams.
 *
 * @param length how many elements its sources have
 */
record Chain(CLU clu, List<Step> steps, long length) {
  /** The most calls in one kernel. A stream that is zipped with itself counts twice. */
  static final int MAX_STEPS = 256;

  Chain {
    if (steps.size() > MAX_STEPS) {
      throw new IllegalArgumentException(
          "the stream has more than " + MAX_STEPS + " steps; split it with toList()");
    }
  }

  static Chain from(CLU clu, Step.Kind source, Object value, long length) {
    if (length < 0) {
      throw new IllegalArgumentException("a stream's length can't be " + length);
    }
    return new Chain(requireNonNull(clu, "clu"), List.of(new Step(source, value)), length);
  }

  Chain then(Step.Kind kind, Object value) {
    List<Step> longer = new ArrayList<>(steps);
    longer.add(new Step(kind, value));
    return new Chain(clu, longer, length);
  }

  Chain zip(Chain other, Object function) {
    if (other.clu != clu) {
      throw new IllegalArgumentException("the streams to zip belong to different CLUs");
    } else if (other.length != length) {
      throw new IllegalArgumentException(
          "the streams to zip have " + length + " and " + other.length + " elements");
    }
    List<Step> both = new ArrayList<>(steps);
    both.addAll(other.steps);
    return new Chain(clu, both, length).then(Step.Kind.ZIP, function);
  }

  boolean has(Step.Kind kind) {
    return steps.stream().anyMatch(step -> step.kind() == kind);
  }

  /** Returns how many neighbours a work-item takes together: Philox makes four at once. */
  int pack() {
    return has(Step.Kind.UNIFORM) || has(Step.Kind.NORMAL) ? 4 : 1;
  }
}
