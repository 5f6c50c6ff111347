package dev.clu;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** Judges and counts the calls of one {@link RandomCaller}. */
final class Referee {
  private static final Set<Class<?>> REFUSALS =
      Set.of(
          IllegalArgumentException.class,
          IllegalStateException.class,
          IndexOutOfBoundsException.class,
          NullPointerException.class,
          CLException.class);

  final Map<String, Long> outcomes = new HashMap<>();
  long calls;

  /** A wrong call must be refused. A right one must work, unless what it uses is being closed. */
  boolean call(boolean isRight, Runnable call, BooleanSupplier isEnding) {
    calls++;
    try {
      call.run();
    } catch (RuntimeException e) {
      if (e instanceof UnsupportedOperationException
          && e.getMessage().contains("overlap an earlier slice")) {
        return false;
      }
      boolean isExcused = e instanceof IllegalStateException && isEnding.getAsBoolean();
      if (!(isRight ? isExcused : REFUSALS.contains(e.getClass()))
          || String.valueOf(e.getMessage()).contains("has a bug")) {
        throw new AssertionError("call " + calls + (isRight ? " was right" : " was wrong"), e);
      }
      outcomes.merge(e.getClass().getSimpleName(), 1L, Long::sum);
      return false;
    }
    assertThat(isRight).as("call %d, which worked, was right", calls).isTrue();
    outcomes.merge("worked", 1L, Long::sum);
    return true;
  }
}
