package dev.clu.stream;

import java.io.Serializable;
import java.util.function.BinaryOperator;

/**
 * An operator that can run on a device: a lambda, a method reference or a record. It is
 * serialisable because that is how Java reveals a lambda's code, but what it captures need not be.
 *
 * @param <T> the type of its operands and its result
 */
@FunctionalInterface
public interface CLBinaryOperator<T> extends BinaryOperator<T>, Serializable {}
