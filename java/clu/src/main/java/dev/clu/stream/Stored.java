package dev.clu.stream;

import dev.clu.CLBuffer;

/**
 * Elements that a pass has written, at the start of a buffer of any type.
 *
 * @param elementClass a box or a record
 */
record Stored(Class<?> elementClass, CLBuffer<?> buffer, long length) {
  Chain chain() {
    return Chain.from(Step.Kind.LIST, this, length);
  }
}
