package dev.clu.stream;

import java.io.Serializable;
import java.util.function.BiFunction;

/**
 * A function of two arguments that can run on a device: a lambda, a method reference or a record.
 * It is serialisable because that is how Java reveals a lambda's code, but what it captures need
 * not be.
 *
 * @param <T> the type of its first argument
 * @param <U> the type of its second argument
 * @param <R> the type of its result
 */
@FunctionalInterface
public interface CLBiFunction<T, U, R> extends BiFunction<T, U, R>, Serializable {}
