package dev.clu.stream;

import static java.util.Objects.requireNonNull;

import dev.clu.CLU;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The calls that made a stream. Most of them only add a step to a {@link Chain}. A stage, such as a
 * sort, ends the chain before it with passes of its own, and starts another with what they stored.
 *
 * @param opener runs the stages, and returns the chain that follows the last
 * @param lastStage the last call, if that is a stage, which can then write to any target
 */
record Pipeline(
    CLU clu,
    int calls,
    Function<Run, Chain> opener,
    @Nullable BiFunction<Run, Target, Stored> lastStage) {
  /** A stream that is zipped with itself counts twice. */
  private static final int MAX_CALLS = 256;

  /** Passes that store what they make of a chain. */
  interface Stage {
    Stored run(Run run, Chain chain, Target target);
  }

  Pipeline {
    if (calls > MAX_CALLS) {
      throw new IllegalArgumentException(
          "the stream has more than " + MAX_CALLS + " steps; split it with toList()");
    }
  }

  static Pipeline from(CLU clu, Step.Kind source, Object value, long length) {
    if (length < 0) {
      throw new IllegalArgumentException("a stream's length can't be " + length);
    }
    Chain chain = Chain.from(source, value, length);
    return new Pipeline(requireNonNull(clu, "clu"), 1, run -> chain, null);
  }

  Chain open(Run run) {
    return opener.apply(run);
  }

  Stored store(Run run, Target target) {
    return lastStage != null ? lastStage.apply(run, target) : Stages.store(run, open(run), target);
  }

  Pipeline then(Step.Kind kind, Object value) {
    return then((run, chain) -> chain.then(kind, value));
  }

  Pipeline then(BiFunction<Run, Chain, Chain> change) {
    return new Pipeline(clu, calls + 1, run -> change.apply(run, open(run)), null);
  }

  Pipeline thenStage(Stage stage) {
    BiFunction<Run, Target, Stored> whole = (run, target) -> stage.run(run, open(run), target);
    return new Pipeline(
        clu, calls + 1, run -> run.stage(() -> whole.apply(run, Target.scratch())).chain(), whole);
  }

  Pipeline zip(Pipeline other, Object function) {
    if (other.clu != clu) {
      throw new IllegalArgumentException("the streams to zip belong to different CLUs");
    }
    Function<Run, Chain> both =
        run -> {
          Chain first = Stages.dense(run, open(run));
          Chain second = Stages.dense(run, other.open(run));
          if (first.length() != second.length() && !run.isRehearsal) {
            throw new IllegalArgumentException(
                "the streams to zip have %s and %s elements; shorten one with limit"
                    .formatted(first.length(), second.length()));
          }
          return first.zip(second, function);
        };
    return new Pipeline(clu, calls + other.calls + 1, both, null);
  }
}
