package dev.clu.stream;

import java.util.Locale;

/**
 * One call in a {@link Chain}.
 *
 * @param value the list, the seed or the lambda that the call was given
 */
record Step(Kind kind, Object value) {
  enum Kind {
    // A source starts a stream. A range's value is its length, in the type of its elements.
    LIST,
    RANGE,
    UNIFORM,
    NORMAL,

    // These work on the last stream, and ZIP on the last two.
    MAP,
    FILTER,
    /** Keeps the elements that fail its test. */
    REJECT,
    ZIP,

    // What the chain's last call was given. Its kernel knows each by the name that it has here.
    KEY,
    OPERATOR,
    ACTION,
    IDENTITY;

    boolean isTest() {
      return this == FILTER || this == REJECT;
    }

    /** Returns whether it has a part in making the elements, and not only in using them. */
    boolean isFused() {
      return compareTo(KEY) < 0;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
