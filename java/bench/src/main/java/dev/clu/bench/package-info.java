/**
 * The {@code bench} command, which measures the library's own overhead and compares it with LWJGL
 * and JOCL, two other OpenCL bindings that are called its peers here.
 *
 * <p>{@code bench peers} runs the JMH benchmarks in {@code Calls}, {@code Transfers} and {@code
 * PinnedTransfers}. They extend {@code Bench}, which gives all three bindings one context and
 * queue. Each benchmark method is named for its work and then its binding, such as {@code
 * writeClu}, and {@code PeersCommand} builds its table from those names.
 *
 * <p>Each other subcommand is a class of its own, and times one feature: lambdas, streams, records,
 * tracing, start-up, the choice of a device or woven cloth. {@code Race} has entrants take turns.
 */
@NullMarked
package dev.clu.bench;

import org.jspecify.annotations.NullMarked;
