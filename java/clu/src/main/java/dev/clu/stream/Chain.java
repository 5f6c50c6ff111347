package dev.clu.stream;

import dev.clu.CLBuffer;
import dev.clu.stream.Step.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The calls that one kernel fuses, in postfix order: a zip follows both of its streams.
 *
 * @param length how many indices it has, each of which gives an element unless that is filtered out
 */
record Chain(List<Step> steps, long length) {
  static Chain from(Kind source, Object value, long length) {
    return new Chain(List.of(new Step(source, value)), length);
  }

  Chain then(Kind kind, Object value) {
    return then(new Step(kind, value));
  }

  Chain then(Step... more) {
    List<Step> longer = new ArrayList<>(steps);
    Collections.addAll(longer, more);
    return new Chain(longer, length);
  }

  /** Neither chain may be filtered. */
  Chain zip(Chain other, Object function) {
    return then(other.steps.toArray(Step[]::new)).then(Kind.ZIP, function);
  }

  /** Keeps the indices whose byte in {@code marks} isn't 0. */
  Chain masked(CLBuffer<?> marks) {
    return then(Kind.MASK, new Stored(Byte.class, marks, length));
  }

  /** Keeps the first indices. */
  Chain limit(long count) {
    return new Chain(steps, Math.min(length, count));
  }

  /** Drops the first indices of a chain that isn't filtered. */
  Chain skip(long count) {
    long dropped = Math.min(length, count);
    return then(Kind.SKIP, dropped).limit(length - dropped);
  }

  boolean isFiltered() {
    for (Step step : steps) {
      if (step.kind().isTest()) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether all that it does is read a list. */
  boolean isList() {
    return steps.size() == 1 && steps.get(0).kind() == Kind.LIST;
  }

  /** Returns how many neighbours a work-item takes together: Philox makes four at once. */
  int pack() {
    for (Step step : steps) {
      if (step.kind() == Kind.UNIFORM || step.kind() == Kind.NORMAL) {
        return 4;
      }
    }
    return 1;
  }
}
