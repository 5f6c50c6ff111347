/**
 * What a scene file describes, as immutable records. Nothing here holds running state.
 *
 * <p>A {@code SceneSpec} is some {@code ClothSpec}s in a {@code World} of gravity, wind and
 * colliders. A cloth has a {@code Shape}, which is a regular grid ({@code Sheet}) or a triangle
 * mesh ({@code Garment}), and a {@code Material}. In version 1 of the format that is a {@code
 * SpringMaterial}. In version 2 it is {@code Woven}, and the scene also has a {@code Script}: the
 * same in the library's terms, with a {@code Track} for all that moves. Units are metres, kilograms
 * and seconds, and y is up. {@code Timing} divides a frame into steps.
 */
package dev.clu.cloth.scene;
