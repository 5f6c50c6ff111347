/**
 * The description of a simulation, as immutable values. Units are metres, kilograms, seconds and
 * degrees, and y is up.
 *
 * <p>A {@link dev.clu.cloth.model.Scene} has cloths, the pins that hold them, and colliders. Each
 * value is checked where it is given: NaN, infinity and anything out of range is an {@link
 * IllegalArgumentException} that names it.
 */
package dev.clu.cloth.model;
