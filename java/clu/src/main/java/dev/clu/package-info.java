/**
 * OpenCL for Java. Start at {@link dev.clu.CLU}.
 *
 * <p>These rules hold for every class here, and are not repeated on each method.
 *
 * <ul>
 *   <li><b>Threads.</b> Every object may be shared between threads, except a {@link
 *       dev.clu.CLSelector}.
 *   <li><b>Lifetimes.</b> What owns a native resource is {@link AutoCloseable}, and is released by
 *       the garbage collector if it is forgotten. Objects may be closed twice and in any order. A
 *       close that races a call lets the call finish.
 *   <li><b>Exceptions.</b> Use after close is an {@link IllegalStateException}, a value that can't
 *       be used an {@link IllegalArgumentException}, a range outside a buffer or array an {@link
 *       IndexOutOfBoundsException}, a feature that the device lacks an {@link
 *       UnsupportedOperationException}, and a failure in the driver a {@link dev.clu.CLException}.
 *   <li><b>Nulls.</b> Null is a {@link NullPointerException}, except where a parameter is marked
 *       {@code @Nullable}.
 * </ul>
 */
@NullMarked
package dev.clu;

import org.jspecify.annotations.NullMarked;
