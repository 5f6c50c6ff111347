/**
 * The description of a simulation, as immutable records. Nothing here holds running state or
 * depends on OpenCL.
 *
 * <p>A {@code Scene} is a {@code Cloth} in a {@code World} of gravity, wind and colliders. The
 * cloth has a {@code Shape}, which is a regular grid ({@code Sheet}) or a triangle mesh ({@code
 * Garment}), and a {@code Material}, which is a {@code Fabric} in physical units or explicit {@code
 * GridSprings}. Units are metres, kilograms and seconds, and y is up. {@code VibrationMode} gives
 * the longest stable time step, and {@code Timing} divides a frame into such steps.
 */
package dev.clu.cloth.scene;
