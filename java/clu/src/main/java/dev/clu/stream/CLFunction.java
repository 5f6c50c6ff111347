package dev.clu.stream;

import java.io.Serializable;
import java.util.function.Function;

/**
 * A function that can run on a device: a lambda, a method reference or a record. It is serialisable
 * because that is how Java reveals a lambda's code, but what it captures need not be.
 *
 * @param <T> the type of its argument
 * @param <R> the type of its result
 */
@FunctionalInterface
public interface CLFunction<T, R> extends Function<T, R>, Serializable {}
