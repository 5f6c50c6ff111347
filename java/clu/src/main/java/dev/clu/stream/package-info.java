/**
 * Runs Java's lambdas on an OpenCL device. Start at {@link dev.clu.stream.CLList} and {@link
 * dev.clu.stream.CLStream}. The rules of {@link dev.clu} for threads, lifetimes, exceptions and
 * nulls hold here too.
 *
 * <p>A lambda means what it means in Java. It may use numbers, records, local arrays of constant
 * length, branches and loops; call static methods, records' methods, other serialisable lambdas and
 * the arithmetic of {@code Math} and the boxes; and capture numbers, records, arrays and lists.
 * Anything else is a {@link dev.clu.stream.CLLambdaException}. Nothing runs on the host instead.
 */
@NullMarked
package dev.clu.stream;

import org.jspecify.annotations.NullMarked;
