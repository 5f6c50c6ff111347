/** Draws a scene, with the kernels in kernels/draw. */
package dev.clu.cloth.draw;
