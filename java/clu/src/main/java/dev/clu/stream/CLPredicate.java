package dev.clu.stream;

import java.io.Serializable;
import java.util.function.Predicate;

/**
 * A test that can run on a device: a lambda, a method reference or a record. It is serialisable
 * because that is how Java reveals a lambda's code, but what it captures need not be.
 *
 * @param <T> the type of its argument
 */
@FunctionalInterface
public interface CLPredicate<T> extends Predicate<T>, Serializable {}
