package dev.clu.cloth.solver;

import java.util.function.DoubleConsumer;

/**
 * Something that changes the state between steps, so the stepping kernels needn't know of it.
 *
 * @param period it comes before every step whose number this divides
 * @param launch queues its kernels, given the seconds since the start
 */
record Effect(int period, DoubleConsumer launch) {}
