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
    /** Keeps the indices that its stored bytes mark. */
    MASK,
    /** Moves the indices of the last stream's sources on by its number. */
    SKIP,
    /** Turns a number into a long that has the order of its box. */
    RANK,
    /** Turns an index into that element of its list. */
    GATHER,
    ZIP,

    // What the chain's last call was given. Its kernel knows each by the name that it has here.
    KEY,
    OPERATOR,
    EQUALS,
    ACTION,
    IDENTITY;

    boolean isTest() {
      return this == FILTER || this == REJECT || this == MASK;
    }

    boolean isSource() {
      return compareTo(MAP) < 0;
    }

    /** Returns whether the steps after it work on a value that it gives. */
    boolean givesValue() {
      return isFused() && !isTest() && this != SKIP;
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
